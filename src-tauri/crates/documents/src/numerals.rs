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

const UP_TO_TWENTY: &str = "zero one two three four five six seven eight nine ten eleven twelve \
                            thirteen fourteen fifteen sixteen seventeen eighteen nineteen";
const TENS: &str = "twenty thirty forty fifty sixty seventy eighty ninety";

/// In English, and with no "and", as Word has them: "one hundred twenty-one".
pub(crate) fn words(number: usize) -> String {
    let nth = |list: &str, index| list.split(' ').nth(index).unwrap_or_default().to_owned();
    let (head, gap, rest) = match number {
        ..20 => return nth(UP_TO_TWENTY, number),
        20..100 => (nth(TENS, number / 10 - 2), '-', number % 10),
        100..1000 => (words(number / 100) + " hundred", ' ', number % 100),
        1000..1_000_000 => (words(number / 1000) + " thousand", ' ', number % 1000),
        _ => return number.to_string(),
    };
    if rest == 0 { head } else { format!("{head}{gap}{}", words(rest)) }
}

pub(crate) fn ordinal_words(number: usize) -> String {
    const ENDINGS: [(&str, &str); 7] = [
        ("one", "first"),
        ("two", "second"),
        ("three", "third"),
        ("ve", "fth"),
        ("eight", "eighth"),
        ("nine", "ninth"),
        ("y", "ieth"),
    ];
    let words = words(number);
    let changed = |(from, to): &(&str, &str)| Some(format!("{}{to}", words.strip_suffix(from)?));
    ENDINGS.iter().find_map(changed).unwrap_or_else(|| format!("{words}th"))
}

pub(crate) fn ordinal(number: usize) -> String {
    let ending = match (number % 100, number % 10) {
        (11..=13, _) => "th",
        (_, 1) => "st",
        (_, 2) => "nd",
        (_, 3) => "rd",
        _ => "th",
    };
    format!("{number}{ending}")
}

pub(crate) fn chinese(number: usize) -> String {
    const DIGITS: [&str; 10] = ["", "一", "二", "三", "四", "五", "六", "七", "八", "九"];
    match number {
        1..10 => DIGITS[number].to_owned(),
        10..20 => format!("十{}", DIGITS[number % 10]),
        20..100 => format!("{}十{}", DIGITS[number / 10], DIGITS[number % 10]),
        _ => number.to_string(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn numbers_are_written_as_lists_print_them() {
        assert_eq!([4, 49, 1994, 0].map(roman), ["iv", "xlix", "mcmxciv", "0"]);
        assert_eq!([1, 26, 28, 999].map(letters), ["a", "z", "bb", "999"]);
        assert_eq!(
            [13, 40, 2121].map(words),
            ["thirteen", "forty", "two thousand one hundred twenty-one"]
        );
        assert_eq!(
            [4, 12, 20, 23].map(ordinal_words),
            ["fourth", "twelfth", "twentieth", "twenty-third"]
        );
        assert_eq!([1, 12, 22, 103].map(ordinal), ["1st", "12th", "22nd", "103rd"]);
        assert_eq!([4, 10, 21].map(chinese), ["四", "十", "二十一"]);
    }
}
