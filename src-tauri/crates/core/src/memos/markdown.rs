//! A memo as Markdown, with footnotes as GitHub and Pandoc have them.

use carrel_text::as_markdown;

use crate::api::{Memo, MemoBlock, MemoLook, MemoRole, MemoSpan};

pub(super) fn write(memo: &Memo) -> String {
    let (mut text, mut was_item) = (format!("# {}", one_line(&memo.title)), false);
    for block in &memo.blocks {
        let is_item = matches!(block, MemoBlock::Text { role: MemoRole::Item, .. });
        text += if is_item && was_item { "\n" } else { "\n\n" };
        was_item = is_item;
        text += &match block {
            MemoBlock::Text { role, spans } => {
                let line = line(spans);
                match role {
                    MemoRole::Heading => format!("## {}", line.replace("  \n", " ")),
                    MemoRole::Subheading => format!("### {}", line.replace("  \n", " ")),
                    MemoRole::Paragraph => line,
                    MemoRole::Item => format!("- {line}"),
                    MemoRole::Quote => format!("> {}", line.replace('\n', "\n> ")),
                    MemoRole::Aside => format!("*{line}*"),
                }
            }
            MemoBlock::Table { rows } => {
                let cell = |it: &Vec<MemoSpan>| {
                    line(it).replace("  \n", " ").replace("\\|", "|").replace('|', "\\|")
                };
                let row = |cells: Vec<String>| format!("| {} |", cells.join(" | "));
                let mut lines =
                    Vec::from_iter(rows.iter().map(|it| row(it.iter().map(cell).collect())));
                lines.insert(
                    rows.len().min(1),
                    row(vec!["---".into(); rows.first().map_or(1, Vec::len)]),
                );
                lines.join("\n")
            }
        };
    }
    text += if memo.footnotes.is_empty() { "\n" } else { "\n\n" };
    text.extend(
        (1..).zip(&memo.footnotes).map(|(number, it)| format!("[^{number}]: {}\n", one_line(it))),
    );
    text
}

fn one_line(text: &str) -> String {
    as_markdown(&text.replace(['\n', '\r'], " "))
}

fn line(spans: &[MemoSpan]) -> String {
    let span = |span: &MemoSpan| match span {
        MemoSpan::Footnote { index } => format!("[^{}]", index + 1),
        MemoSpan::Words { text, look } => {
            let mark = match look {
                _ if text.trim().is_empty() => "",
                MemoLook::Plain => "",
                MemoLook::Bold | MemoLook::Added => "**",
                MemoLook::Italic => "*",
                MemoLook::Removed => "~~",
            };
            // A mark beside a space is none.
            let (words, rest) = (text.trim(), text.trim_start());
            let space = |it: &str| if it.contains('\n') { "  \n" } else { &" "[..it.len().min(1)] };
            let (before, after) =
                (space(&text[..text.len() - rest.len()]), space(&rest[words.len()..]));
            let words = Vec::from_iter(
                as_markdown(words).split("  \n").map(|it| format!("{mark}{it}{mark}")),
            );
            format!("{before}{}{after}", words.join("  \n"))
        }
    };
    spans.iter().map(span).collect()
}
