//! The few words of other languages than English that a reply's sense turns on.

use carrel_text::Language;

/// Each list has `|` between its entries. An entry matches the start of a word, and with a space at
/// its end only a whole word. In Arabic, Chinese, Japanese and Korean it matches anywhere.
struct Lexicon {
    code: &'static str,
    denying: &'static str,
    /// What a model calls the text that it was given.
    sources: &'static str,
    /// What such a text does, or holds.
    telling: &'static str,
    /// With a denial, these alone say that a text is silent.
    mentioning: &'static str,
}

const LEXICONS: &[Lexicon] = &[
    Lexicon {
        code: "ara",
        denying: " لا | لم | لن | ليس| غير | ولا | ولم | بدون ",
        sources: "النص|المستند|الوثيقة|الوثائق|المقطع",
        telling: "معلومات|يحدد|تحدد|يوضح|توضح|يحتوي|تحتوي|يتضمن|تتضمن|إجابة",
        mentioning: "يذكر|تذكر|مذكور| ذكر |لا أعرف",
    },
    Lexicon {
        code: "cmn",
        denying: "不|没|未|无|沒|無|禁止",
        sources: "文档|文件|文本|文中|材料|资料|文檔",
        telling: "信息|说明|提供|给出|找到|答案|資訊|說明",
        mentioning: "提到|提及|不知道|无法回答|无法确定",
    },
    Lexicon {
        code: "deu",
        denying: "nicht|kein|nie |niemals|niemand|weder|ohne ",
        sources: "text |textes |texten |dokument |dokumente |dokumenten |unterlagen ",
        telling: "angabe|angegeben|information|sagt|sagen|hervor|aussage|antwort",
        mentioning: "erwähn|genannt|ich weiß",
    },
    Lexicon {
        code: "fra",
        denying: "ne |n |pas |aucun|jamais|sans |ni ",
        sources: "texte|document|passage|extrait",
        telling: "information|indiqu|précis|dit |disent|répon|spécifi",
        mentioning: "mention|je ne sais",
    },
    Lexicon {
        code: "ita",
        denying: "non |nessun|mai |senza |né ",
        sources: "testo|testi |document|brano",
        telling: "informazion|indica|specific|dice|dicono|rispost",
        mentioning: "menzion|non lo so",
    },
    Lexicon {
        code: "jpn",
        denying: "ない|ません|なかっ|ず、|禁止",
        sources: "文書|文章|テキスト|資料|ドキュメント|本文",
        telling: "情報|書かれ|示され|見つか",
        mentioning: "記載|言及|明記|わかりません",
    },
    Lexicon {
        code: "kor",
        denying: "않|없|아니|못|금지",
        sources: "문서|텍스트|본문|자료",
        telling: "정보|나와|내용|찾을",
        mentioning: "언급|명시|모르|모릅",
    },
    Lexicon {
        code: "nld",
        denying: "niet|geen |nooit|niemand|zonder ",
        sources: "tekst|document",
        telling: "informatie|staat|zegt|aangegeven|antwoord",
        mentioning: "vermeld|genoemd|ik weet",
    },
    Lexicon {
        code: "pol",
        denying: "nie |brak|nigdy|żad|bez ",
        sources: "tekst|tekście|dokument|dokumencie",
        telling: "informacj|poda|określ|mówi|odpowiedz",
        mentioning: "wspomn|wspomin|wzmian|nie wiem",
    },
    Lexicon {
        code: "por",
        denying: "não |nenhum|nunca|sem |nem ",
        sources: "texto|documento|trecho",
        telling: "inform|indica|especific|diz |dizem|respost",
        mentioning: "mencion|menção|não sei",
    },
    Lexicon {
        code: "rus",
        denying: "не |нет |никогда|ни |без |нельзя|отсутству",
        sources: "текст|документ|отрыв",
        telling: "информац|сведени|говорит|сказано|ответ ",
        mentioning: "упомина|упомян|не указан|не знаю",
    },
    Lexicon {
        code: "spa",
        denying: "no |ningun|ningún|nunca|sin |ni ",
        sources: "texto|documento|pasaje|fragmento",
        telling: "informaci|indica|especifica|dice|respuesta",
        mentioning: "mencion|mención|no lo sé",
    },
];

/// Whether the reranker and the judge know it. A name or a figure alone passes.
pub(crate) fn is_english(text: &str) -> bool {
    Language::of(text, &[]).is_english()
}

/// `None` for a language whose denials are not known.
pub(crate) fn denies(sentence: &str, language: Language) -> Option<bool> {
    Some(has(sentence, lexicon(language)?.denying))
}

/// Whether it says that the documents lack the answer.
pub(crate) fn is_refusal(sentence: &str, language: Language) -> bool {
    lexicon(language).is_some_and(|words| {
        let has = |list| has(sentence, list);
        has(words.denying) && (has(words.mentioning) || (has(words.sources) && has(words.telling)))
    })
}

fn lexicon(language: Language) -> Option<&'static Lexicon> {
    LEXICONS.iter().find(|it| it.code == language.code())
}

fn has(sentence: &str, list: &str) -> bool {
    let spaced =
        format!(" {} ", sentence.to_lowercase().replace(|c: char| !c.is_alphabetic(), " "));
    list.split('|').any(|entry| match entry.starts_with(char::is_lowercase) {
        true => spaced.contains(&format!(" {entry}")),
        false => spaced.contains(entry),
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_refusal_is_told_from_a_negative_answer() {
        for (code, refusal, answer) in [
            ("deu", "Der Text enthält keine Angaben dazu.", "Der Mieter darf keine Tiere halten."),
            ("spa", "El documento no menciona la fianza.", "El precio no incluye impuestos."),
            ("fra", "Le texte n’indique pas le loyer.", "Le locataire ne peut pas sous-louer."),
            ("rus", "В тексте нет информации о залоге.", "Арендатор не может держать собак."),
            ("cmn", "文档中没有提到押金。", "租客不得转租。"),
            ("jpn", "敷金については記載されていません。", "ペットは飼えません。"),
            ("ara", "لا يذكر النص مبلغ التأمين.", "لا يجوز للمستأجر التأجير من الباطن."),
        ] {
            let language = Language::from_code(code).unwrap();
            assert!(is_refusal(refusal, language), "{refusal}");
            assert!(!is_refusal(answer, language), "{answer}");
            assert_eq!(denies(answer, language), Some(true), "{answer}");
        }
    }
}
