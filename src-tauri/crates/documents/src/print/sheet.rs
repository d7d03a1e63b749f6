//! Sheets to pages: the text, the place of each word, and the structure.

use carrel_text::{Stretch, Structure};

use super::{
    Joint, Line, Sheet, Token,
    hyphens::Vocabulary,
    structure::{self, Written},
    writing,
};
use crate::{Layout, Page, Source, layout::Place, shape};

/// A page with fewer words, such as a cover, doesn't show what its body's type is.
const FEWEST_BODY_WORDS: usize = 80;

/// The size of type that most words have, and how many words there are.
pub(super) fn body_size<'a>(lines: impl Iterator<Item = &'a Line>) -> (f32, usize) {
    let mut sizes: Vec<_> = lines.map(|line| (line.size, line.tokens.len())).collect();
    sizes.sort_by(|a, b| a.0.total_cmp(&b.0));
    let words: usize = sizes.iter().map(|(_, words)| words).sum();
    let mut seen = 0;
    let is_middle = |(_, count): &(f32, usize)| {
        seen += count;
        seen * 2 >= words
    };
    (sizes.into_iter().find(is_middle).map_or(1.0, |(size, _)| size), words)
}

pub(super) fn write(mut sheet: Sheet, number: u32, vocabulary: &Vocabulary, body: f32) -> Page {
    close_hanging_markers(&mut sheet.lines);
    let (own, words) = body_size(sheet.lines.iter());
    let body = if words < FEWEST_BODY_WORDS { body } else { body.max(own) };

    let mut text = String::new();
    let mut layout = Layout::of_size(sheet.size);
    let mut written: Vec<Written> = Vec::new();
    let mut stretches: Vec<Stretch> = Vec::new();
    let mut tokens =
        sheet.lines.iter().flat_map(|line| line.tokens.iter().map(move |it| (it, line))).peekable();
    let mut before = "\n\n";
    while let Some((token, line)) = tokens.next() {
        let (word, gap) = match tokens.peek() {
            None => (&*token.text, ""),
            Some((_, next)) if next.is_furniture != line.is_furniture => (&*token.text, "\n\n"),
            Some((next, _)) => match next.joint {
                Joint::None => (&*token.text, ""),
                Joint::Space => (&*token.text, " "),
                Joint::Wrap => vocabulary.wrap(&token.text, &next.text),
                Joint::Cell => (&*token.text, BETWEEN_CELLS),
                Joint::Line => (&*token.text, "\n"),
                Joint::Paragraph => (&*token.text, "\n\n"),
            },
        };
        let start = text.len();
        text.extend(word.split(writing::SOFT_HYPHEN));
        let bytes = start..text.len();
        let place = Place { starts_line: token.starts_line, is_furniture: line.is_furniture };
        layout.push(bytes.clone(), token.edges, place);

        match written.last_mut() {
            Some(last) if !before.ends_with('\n') => {
                last.bytes.end = bytes.end;
                match last.cells.last_mut() {
                    Some(cell) if before != BETWEEN_CELLS => cell.end = bytes.end,
                    _ => last.cells.push(bytes.clone()),
                }
            }
            _ => written.push(Written {
                bytes: bytes.clone(),
                cells: vec![bytes.clone()],
                extents: line.extents.clone(),
                goes_on: before == "\n",
                is_furniture: line.is_furniture,
                scale: line.size / body,
            }),
        }
        if let Some(standing) = token.standing.filter(|_| !bytes.is_empty()) {
            stretches.push(Stretch { words: bytes.clone(), bytes, standing });
        }
        text.push_str(gap);
        before = gap;
    }
    written.retain(|line| !text[line.bytes.clone()].trim().is_empty());

    let lost = text.is_empty() && sheet.source != Source::Blank;
    let source = if lost { Source::Unreadable } else { sheet.source };
    let blocks = structure::blocks(&text, &written);
    let structure = Structure { blocks, stretches, ..Structure::default() };
    Page { number, label: sheet.label, text, source, layout, structure }
}

const BETWEEN_CELLS: &str = " | ";

/// A number that stands well apart from its heading looks like a cell. In a table it is one.
fn close_hanging_markers(lines: &mut [Line]) {
    let is_row = |line: &Line| line.extents.len() > 1;
    let is_adjacent =
        |a: &Line, b: &Line| is_row(a) && is_row(b) && b.tokens[0].joint == Joint::Line;
    for rows in lines.chunk_by_mut(is_adjacent) {
        let words = |tokens: &[Token]| Vec::from_iter(tokens.iter().map(|it| &*it.text)).join(" ");
        let hangs = |line: &Line| {
            let second = line.tokens.iter().position(|token| token.joint == Joint::Cell);
            second.filter(|_| line.extents.len() == 2).is_some_and(|at| {
                let (marker, rest) = line.tokens.split_at(at);
                shape::is_hanging(&words(marker), &words(rest), rows.len())
            })
        };
        if rows.iter().all(hangs) {
            for line in rows {
                line.extents = vec![(line.extents[0].0, line.extents[1].1)];
                for token in line.tokens.iter_mut().filter(|token| token.joint == Joint::Cell) {
                    token.joint = Joint::Space;
                }
            }
        }
    }
}
