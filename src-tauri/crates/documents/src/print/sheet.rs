//! Sheets to pages: the text, the place of each word, and the structure.

use std::ops::Range;

use carrel_text::{Block, BlockKind, Landmark, Position, Standing, Stretch, Structure};

use super::{
    Comment, Joint, Line, Sheet, Token,
    columns::{self, OpenTable},
    hyphens::Vocabulary,
    structure::{self, Written},
    writing,
};
use crate::{Layout, Page, Source, layout::Place, shape, symbols::UNREAD};

pub(super) const BETWEEN_CELLS: &str = " | ";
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

/// `open_table` is the table that ended the page before, and becomes the one that ends this.
pub(super) fn write(
    mut sheet: Sheet,
    number: u32,
    vocabulary: &Vocabulary,
    body: f32,
    open_table: &mut Option<OpenTable>,
) -> Page {
    close_hanging_markers(&mut sheet.lines);
    let (own, words) = body_size(sheet.lines.iter());
    let body = if words < FEWEST_BODY_WORDS { body } else { body.max(own) };
    let Draft { mut text, words, mut written, mut structure } =
        draft(&sheet.lines, vocabulary, body);
    written.retain(|line| !text[line.bytes.clone()].trim().is_empty());

    let above = open_table.take();
    let found = structure::blocks(&text, &written, above.as_ref());
    structure.blocks = found.blocks;
    let moves = columns::align(&mut text, &mut structure, found.continued.zip(above.as_ref()));
    *open_table = found.last_table.and_then(|(at, gutters)| match &structure.blocks[at].kind {
        BlockKind::Table(grid) => OpenTable::of(&text, grid, gutters),
        _ => None,
    });
    let mut layout = Layout::of_size(sheet.size);
    words
        .into_iter()
        .for_each(|(bytes, edges, place)| layout.push(moves.moved(&bytes), edges, place));

    let is_lost = text.is_empty() && sheet.source != Source::Blank;
    for comment in &sheet.comments {
        add_comment(comment, &mut text, &mut structure, &mut layout);
    }
    let source = match sheet.source {
        _ if is_lost && text.is_empty() => Source::Unreadable,
        Source::Blank | Source::Unreadable if !text.is_empty() => Source::Text,
        source => source,
    };
    structure.is_partial =
        !text.is_empty() && (structure.is_partial || sheet.is_partial || is_lost);
    Page { number, label: sheet.label, text, source, layout, structure }
}

/// A page's text before its blocks are known.
#[derive(Default)]
struct Draft {
    text: String,
    words: Vec<(Range<usize>, [f32; 4], Place)>,
    written: Vec<Written>,
    structure: Structure,
}

fn draft(lines: &[Line], vocabulary: &Vocabulary, body: f32) -> Draft {
    let mut draft = Draft::default();
    let mut tokens =
        lines.iter().flat_map(|line| line.tokens.iter().map(move |it| (it, line))).peekable();
    let (mut before, mut is_in_stretch) = ("\n\n", false);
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
        // A strike runs on over words, to the end of its line or cell.
        let runs_on = token.standing == Some(Standing::Struck)
            && matches!(gap, "" | " ")
            && tokens.peek().is_some_and(|(next, _)| next.standing == token.standing);
        let bytes = draft.add_word(word, token, line, is_in_stretch, runs_on);
        match draft.written.last_mut() {
            Some(last) if !before.ends_with('\n') => {
                last.bytes.end = bytes.end;
                match last.cells.last_mut() {
                    Some(cell) if before != BETWEEN_CELLS => cell.end = bytes.end,
                    _ => last.cells.push(bytes),
                }
            }
            _ => draft.written.push(Written {
                bytes: bytes.clone(),
                cells: vec![bytes],
                extents: line.extents.clone(),
                goes_on: before == "\n",
                is_furniture: line.is_furniture,
                scale: line.size / body,
            }),
        }
        draft.text.push_str(gap);
        (before, is_in_stretch) = (gap, runs_on);
    }
    let text = &draft.text;
    draft.structure.stretches.retain(|stretch| !text[stretch.words.clone()].trim().is_empty());
    draft
}

impl Draft {
    /// Gives its bytes, with the marks of a stretch that it opens or closes.
    fn add_word(
        &mut self,
        word: &str,
        token: &Token,
        line: &Line,
        is_in_stretch: bool,
        runs_on: bool,
    ) -> Range<usize> {
        let Self { text, structure, .. } = self;
        let (open, close) = token.standing.map_or(("", ""), Standing::marks);
        let start = text.len();
        text.push_str(if is_in_stretch { "" } else { open });
        let first = text.len();
        text.extend(word.split(writing::SOFT_HYPHEN));
        let words = first..text.len();
        text.push_str(if runs_on { "" } else { close });
        let bytes = start..text.len();

        match (token.standing, structure.stretches.last_mut()) {
            (_, Some(last)) if is_in_stretch => {
                (last.bytes.end, last.words.end) = (bytes.end, words.end)
            }
            (Some(standing), _) => {
                structure.stretches.push(Stretch {
                    bytes: bytes.clone(),
                    words: words.clone(),
                    standing,
                });
            }
            (None, _) => {}
        }
        if let Some(position) = token.line.map(Position::Line)
            && structure.landmarks.last().is_none_or(|last| last.position != position)
        {
            structure.landmarks.push(Landmark { at: start, position });
        }
        // By itself at a line's start, a picture that has no character is a bullet.
        let is_bullet = token.starts_line && word.chars().count() == 1;
        structure.is_partial |= word.contains(UNREAD) && !is_bullet;
        let place = Place { starts_line: token.starts_line, is_furniture: line.is_furniture };
        self.words.push((words, token.edges, place));
        bytes
    }
}

fn add_comment(
    comment: &Comment,
    text: &mut String,
    structure: &mut Structure,
    layout: &mut Layout,
) {
    text.push_str(if text.is_empty() { "" } else { "\n\n" });
    let marker = text.len()..text.len() + comment.marker.len();
    text.extend([&comment.marker, " ", &comment.text]);
    let bytes = marker.start..text.len();
    layout.push(bytes.clone(), comment.edges, Place { starts_line: true, is_furniture: false });
    structure.blocks.push(Block { bytes, kind: BlockKind::Comment, marker: Some(marker) });
}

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
