//! Which numbers belong to a document's clauses. Alone, "2.5 mg daily" and "2.5 pay the rent" look
//! the same, as do a list's "1." and a clause's. The numbers around them tell.

use carrel_text::{Block, BlockKind};

use super::{GUESSED, markers};
use crate::Page;

/// The steps of a block's number, where that is in digits: 4 and 2 for "Section 4.2".
pub(super) fn number(text: &str, block: &Block) -> Option<Vec<u16>> {
    let marker = &text[block.marker.clone()?];
    let digits = marker.rsplit(' ').next()?.trim_end_matches(['.', '、']).trim_end_matches(".0");
    digits.split('.').map(|step| step.parse().ok()).collect()
}

/// Whether it is the very next at the same depth.
pub(super) fn is_next(before: &[u16], number: &[u16]) -> bool {
    before.split_last().zip(number.split_last()).is_some_and(|((last, above), (own, parent))| {
        above == parent && last.checked_add(1) == Some(*own)
    })
}

/// Whether it could come next, at any depth. One number between them may have been missed.
fn follows(before: &[u16], number: &[u16]) -> bool {
    let shared = before.iter().zip(number).take_while(|(a, b)| a == b).count();
    let [own, deeper @ ..] = &number[shared..] else { return false };
    let step = own.saturating_sub(before.get(shared).copied().unwrap_or(0));
    (1..=2).contains(&step) && deeper.iter().all(|&step| step <= 1)
}

/// After "H." comes the letter "I.", which is the kind of block that "H." was.
fn tell_letter_from_numeral(text: &str, block: &mut Block, last: &mut Option<(u8, BlockKind)>) {
    let Some(&[letter @ b'A'..=b'Z', b'.']) = block.marker.clone().map(|it| text[it].as_bytes())
    else {
        return;
    };
    match last.take() {
        Some((before, kind)) if b"IVX".contains(&letter) && before + 1 == letter => {
            block.kind = kind
        }
        _ => {}
    }
    *last = Some((letter, block.kind.clone()));
}

/// Takes back the clauses that don't fit the document's count.
pub(crate) fn check(pages: &mut [Page]) {
    let mut last = Vec::new();
    // The number before the count started again at 1, and the blocks that were counted since.
    let mut outer = Vec::new();
    let mut inner: Vec<&mut Block> = Vec::new();
    let mut letter = None;
    for Page { text, structure, .. } in pages {
        for block in &mut structure.blocks {
            tell_letter_from_numeral(text, block, &mut letter);
            let is_clause = matches!(block.kind, BlockKind::Clause { .. });
            let (Some(marker), true) = (
                block.marker.clone(),
                is_clause || matches!(block.kind, BlockKind::Heading { .. }),
            ) else {
                continue;
            };
            let rest = markers::after(&text[block.bytes.clone()], marker.len());
            let is_fragment = is_clause && rest.starts_with(|c: char| c.is_lowercase() || c == '%');
            let Some(number) = number(text, block) else {
                (last, inner) = (if is_clause { last } else { Vec::new() }, Vec::new());
                continue;
            };
            let goes_on = follows(&last, &number);
            let resumes = !inner.is_empty() && !is_next(&last, &number) && follows(&outer, &number);
            let fits = goes_on || resumes;
            if is_fragment && (number.len() == 1 || !fits) {
                block.kind = BlockKind::Item;
                continue;
            }
            let is_bare = text[marker].bytes().all(|byte| byte.is_ascii_digit());
            if is_bare && !fits && number != [1] && block.kind == (BlockKind::Heading { level: 1 })
            {
                (block.kind, block.marker) = (BlockKind::Heading { level: GUESSED }, None);
                continue;
            }

            if resumes {
                inner.drain(..).for_each(|block| block.kind = BlockKind::Item);
            } else if is_clause && number == [1] && !last.is_empty() {
                if inner.is_empty() {
                    outer = last;
                }
                inner.push(block);
            } else if is_clause && !inner.is_empty() && is_next(&last, &number) {
                inner.push(block);
            } else {
                inner.clear();
            }
            last = number;
        }
    }
}
