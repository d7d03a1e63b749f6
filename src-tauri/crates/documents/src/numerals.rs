//! Numbers as pages and lists print them, in lower case. Ones too large for that stay in digits.

pub(crate) fn roman(number: usize) -> String {
    const PLACES: [[&str; 10]; 3] = [
        ["", "c", "cc", "ccc", "cd", "d", "dc", "dcc", "dccc", "cm"],
        ["", "x", "xx", "xxx", "xl", "l", "lx", "lxx", "lxxx", "xc"],
        ["", "i", "ii", "iii", "iv", "v", "vi", "vii", "viii", "ix"],
    ];
    if !(1..4000).contains(&number) {
        return number.to_string();
    }
    let [hundreds, tens, units] = PLACES;
    "m".repeat(number / 1000)
        + hundreds[number / 100 % 10]
        + tens[number / 10 % 10]
        + units[number % 10]
}

/// a to z, then aa to zz, and so on.
pub(crate) fn letters(number: usize) -> String {
    if !(1..=260).contains(&number) {
        return number.to_string();
    }
    char::from(b'a' + ((number - 1) % 26) as u8).to_string().repeat((number - 1) / 26 + 1)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn numbers_are_written_as_lists_print_them() {
        assert_eq!([4, 49, 1994, 0].map(roman), ["iv", "xlix", "mcmxciv", "0"]);
        assert_eq!([1, 26, 28, 999].map(letters), ["a", "z", "bb", "999"]);
    }
}
