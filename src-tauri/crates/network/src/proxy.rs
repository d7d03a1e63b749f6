//! The proxy that the environment names.

use std::ffi::OsString;

use ureq::Proxy;

/// The first that is set counts. ureq on its own would pass over one that it can't parse.
const VARIABLES: [&str; 6] =
    ["HTTPS_PROXY", "https_proxy", "ALL_PROXY", "all_proxy", "HTTP_PROXY", "http_proxy"];
const EXCEPTIONS: [&str; 2] = ["NO_PROXY", "no_proxy"];
const LOOPBACK: [&str; 3] = ["localhost", "127.0.0.1", "[::1]"];

/// Names the variable and not its value, which may hold a password.
#[derive(Debug, Clone, Copy, PartialEq, Eq, thiserror::Error)]
#[error(
    "{0} is not a proxy's address, so no connection was made. Give one such as \
     http://proxy:8080 or socks5h://proxy:1080, or unset it."
)]
pub struct BadProxy(&'static str);

/// The exceptions travel with the proxy, so that each redirect's host is judged for itself.
pub(crate) fn named_by(
    variable: impl Fn(&'static str) -> Option<OsString>,
) -> Result<Option<Proxy>, BadProxy> {
    let set = |name| {
        let value = variable(name)?.to_string_lossy().trim().to_owned();
        (!value.is_empty()).then_some((name, value))
    };
    let Some((name, address)) = VARIABLES.into_iter().find_map(set) else { return Ok(None) };
    let (_, exceptions) = EXCEPTIONS.into_iter().find_map(set).unwrap_or_default();
    let exceptions = exceptions.split(',').map(str::trim).chain(LOOPBACK);
    parse(&address, exceptions).map(Some).ok_or(BadProxy(name))
}

fn parse<'a>(address: &str, exceptions: impl Iterator<Item = &'a str>) -> Option<Proxy> {
    let given = Proxy::new(address).ok()?;
    // A port that is no number would be taken for the usual one.
    let authority = given.uri().authority()?;
    let has_bad_port = authority.port().is_none() && !authority.as_str().ends_with(given.host());
    if given.host().is_empty() || has_bad_port {
        return None;
    }
    let mut proxy = Proxy::builder(given.protocol()).host(given.host()).port(given.port());
    if let Some(username) = given.username() {
        proxy = proxy.username(username);
    }
    if let Some(password) = given.password() {
        proxy = proxy.password(password);
    }
    exceptions.fold(proxy, |proxy, host| proxy.no_proxy(host)).build().ok()
}

#[cfg(test)]
mod tests {
    use ureq::ProxyProtocol;

    use super::*;

    fn given(variables: &[(&str, &str)]) -> Result<Option<Proxy>, BadProxy> {
        named_by(|name| variables.iter().find(|it| it.0 == name).map(|it| it.1.into()))
    }

    #[test]
    fn the_first_variable_that_is_set_names_the_proxy() {
        let socks = ("all_proxy", " socks5h://ann:p%40ss@[::1]:9050 ");
        let proxy = given(&[("HTTPS_PROXY", ""), socks, ("HTTP_PROXY", "b:1")]).unwrap().unwrap();
        assert_eq!(
            (proxy.protocol(), proxy.host(), proxy.port(), proxy.username(), proxy.password()),
            (ProxyProtocol::Socks5h, "[::1]", 9050, Some("ann"), Some("p@ss"))
        );
        let proxy = given(&[socks, ("https_proxy", "office:3128")]).unwrap().unwrap();
        assert_eq!((proxy.protocol(), proxy.host()), (ProxyProtocol::Http, "office"));
        assert_eq!(given(&[("NO_PROXY", "*")]), Ok(None));
    }

    #[test]
    fn a_setting_that_is_no_address_is_never_passed_over() {
        for bad in ["socks6://a:1", "ftp://a", "http://", "http://:80", "a b", "socks5://a:99999"] {
            let named = given(&[("HTTPS_PROXY", bad), ("ALL_PROXY", "http://good:1")]);
            assert_eq!(named, Err(BadProxy("HTTPS_PROXY")), "{bad}");
        }
    }

    #[test]
    fn only_loopback_and_the_exceptions_go_around_it() {
        let variables = [("ALL_PROXY", "socks5://a"), ("no_proxy", "hub.test, .office.test")];
        let proxy = given(&variables).unwrap().unwrap();
        let is_direct = |host| proxy.is_no_proxy(&format!("https://{host}/").parse().unwrap());
        assert!(["localhost:80", "[::1]", "hub.test", "a.office.test"].into_iter().all(is_direct));
        assert!(!is_direct("storage.test"));
    }
}
