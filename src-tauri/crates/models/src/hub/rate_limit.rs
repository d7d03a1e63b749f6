//! How long a busy hub asks to be left alone.

use std::time::{Duration, SystemTime};

use ureq::http::HeaderMap;

pub(super) fn wait_asked_by(headers: &HeaderMap) -> Option<Duration> {
    let all = |name| headers.get_all(name).into_iter().filter_map(|value| value.to_str().ok());
    // A date is measured by the hub's own clock, since this computer's may be wrong.
    let now = all("Date").find_map(date).unwrap_or_else(SystemTime::now);
    let until = |text| Some(date(text)?.duration_since(now).unwrap_or_default());
    let retry_after = all("Retry-After").find_map(|text| seconds(text).or_else(|| until(text)));
    let quotas = all("RateLimit").flat_map(|list| list.split(','));
    retry_after.or_else(|| quotas.filter_map(renewal_if_spent).max())
}

/// In `"api";r=0;t=42`, `r` requests remain until the quota is renewed in `t` seconds.
fn renewal_if_spent(quota: &str) -> Option<Duration> {
    let parameter = |name| quota.split(';').find_map(|it| it.trim().strip_prefix(name));
    parameter("t=").filter(|_| parameter("r=").is_none_or(|left| left == "0")).and_then(seconds)
}

fn seconds(text: &str) -> Option<Duration> {
    Duration::try_from_secs_f64(text.trim().parse::<f64>().ok()?.ceil()).ok()
}

fn date(text: &str) -> Option<SystemTime> {
    httpdate::parse_http_date(text.trim()).ok()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[track_caller]
    fn check(lines: &[&str], seconds: Option<u64>) {
        let pairs = lines.iter().filter_map(|line| line.split_once(": "));
        let headers = pairs.map(|(name, value)| (name.parse().unwrap(), value.parse().unwrap()));
        assert_eq!(wait_asked_by(&headers.collect()), seconds.map(Duration::from_secs));
    }

    #[test]
    fn retry_after_is_seconds_or_a_date_by_the_hubs_clock() {
        let at = "Retry-After: Sun, 06 Nov 1994 08:50:07 GMT";
        check(&["Retry-After: 120"], Some(120));
        check(&["Retry-After: 1.5"], Some(2));
        check(&[at, "Date: Sun, 06 Nov 1994 08:49:37 GMT"], Some(30));
        check(&[at], Some(0));
        check(&["Retry-After: 7", r#"RateLimit: "api";r=0;t=42"#], Some(7));
    }

    #[test]
    fn the_wait_is_for_the_last_quota_that_is_spent() {
        check(&[r#"RateLimit: "api";r=0;t=42"#], Some(42));
        check(
            &[r#"RateLimit: "a";r=0;t=5, "day";r=9;t=9000"#, r#"RateLimit: "b"; t=8; r=0"#],
            Some(8),
        );
        check(&[r#"RateLimit: "api";r=499;t=42"#], None);
    }

    #[test]
    fn nonsense_asks_for_nothing() {
        for value in ["soon", "-5", "NaN", "1e400", ""] {
            check(&[&format!("Retry-After: {value}"), &format!("RateLimit: r=0;t={value}")], None);
        }
    }
}
