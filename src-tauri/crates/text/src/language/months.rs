//! The months' names in other languages than English.

use std::{collections::HashMap, sync::LazyLock};

use whatlang::Lang;

use super::Language;

/// Each month has all of the forms that it takes in a date.
const MONTHS: &[(Lang, &str)] = &[
    (
        Lang::Ara,
        "يناير فبراير مارس أبريل|إبريل|ابريل|نيسان مايو|أيار يونيو|حزيران يوليو|تموز أغسطس|آب سبتمبر|أيلول أكتوبر نوفمبر ديسمبر",
    ),
    (
        Lang::Dan,
        "januar februar marts april maj juni juli august september oktober november december",
    ),
    (
        Lang::Deu,
        "januar|jänner februar märz april mai juni juli august september oktober|okt november dezember|dez",
    ),
    (
        Lang::Fra,
        "janvier février mars avril mai juin juillet août septembre octobre novembre décembre",
    ),
    (
        Lang::Ita,
        "gennaio febbraio marzo aprile maggio giugno luglio agosto settembre ottobre novembre dicembre",
    ),
    (
        Lang::Nld,
        "januari februari maart april mei juni juli augustus september oktober november december",
    ),
    (
        Lang::Nob,
        "januar februar mars april mai juni juli august september oktober november desember",
    ),
    (
        Lang::Pol,
        "stycznia|styczniu lutego|lutym marca|marcu kwietnia|kwietniu maja|maju czerwca|czerwcu lipca|lipcu sierpnia|sierpniu września|wrześniu października|październiku listopada|listopadzie grudnia|grudniu",
    ),
    (
        Lang::Por,
        "janeiro fevereiro março abril maio junho julho agosto setembro outubro novembro dezembro",
    ),
    (
        Lang::Rus,
        "январь|января|январе февраль|февраля|феврале март|марта|марте апрель|апреля|апреле май|мая|мае июнь|июня|июне июль|июля|июле август|августа|августе сентябрь|сентября|сентябре октябрь|октября|октябре ноябрь|ноября|ноябре декабрь|декабря|декабре",
    ),
    (
        Lang::Spa,
        "enero febrero marzo abril mayo junio julio agosto septiembre|setiembre octubre noviembre diciembre",
    ),
    (
        Lang::Swe,
        "januari februari mars april maj juni juli augusti september oktober november december",
    ),
    (Lang::Tur, "ocak şubat mart nisan mayıs haziran temmuz ağustos eylül ekim kasım aralık"),
    (
        Lang::Ukr,
        "січня|січні лютого|лютому березня|березні квітня|квітні травня|травні червня|червні липня|липні серпня|серпні вересня|вересні жовтня|жовтні листопада|листопаді грудня|грудні",
    ),
];

/// From one to twelve. With no `language`, in any.
pub(crate) fn foreign_month(word: &str, language: Option<Language>) -> Option<usize> {
    static BY_NAME: LazyLock<HashMap<&str, Vec<(Lang, usize)>>> = LazyLock::new(|| {
        let mut all = HashMap::<_, Vec<_>>::new();
        for &(lang, months) in MONTHS {
            for (number, forms) in (1..).zip(months.split(' ')) {
                forms.split('|').for_each(|form| all.entry(form).or_default().push((lang, number)));
            }
        }
        all
    });
    let mut meanings = BY_NAME.get(&*word.to_lowercase())?.iter();
    meanings.find(|it| language.is_none_or(|own| own.0 == it.0)).map(|it| it.1)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_language_has_twelve_months_and_a_name_counts_only_in_its_own() {
        assert!(MONTHS.iter().all(|it| it.1.split(' ').count() == 12));
        assert_eq!(foreign_month("Mayo", Language::from_code("spa")), Some(5));
        assert_eq!(foreign_month("Mayo", Some(Language::ENGLISH)), None);
    }
}
