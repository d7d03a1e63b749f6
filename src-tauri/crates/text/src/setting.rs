//! What a passage stands under, and doesn't say itself.

use crate::{
    BlockKind, Page, Passage, sentences,
    trail::{Name, Step},
};

/// So many of the headings above its own count, the nearest first.
const OUTER_HEADINGS: usize = 2;
/// In bytes.
const LONGEST_CAPTION: usize = 240;

impl Page {
    /// A line each for its outer headings and its own, and for the caption and the header of the
    /// table that it starts in.
    pub fn setting(&self, passage @ Passage { bytes, header, heading, .. }: &Passage) -> String {
        let title = |step: Step| match step.name {
            // What all of a document stands under tells none of its passages apart.
            Name::Title(title) if step.is_sure() && step.opening.page > 1 => Some(title),
            _ => None,
        };
        let mut lines =
            Vec::from_iter(self.trail_at(bytes.start).steps.into_iter().filter_map(title));
        lines.retain(|title| !heading.contains(title.trim_end_matches('…')));
        lines.drain(..lines.len().saturating_sub(OUTER_HEADINGS));

        let opening = heading.split(' ').next().unwrap_or_default();
        if !self.live_words(bytes).trim_start().starts_with(opening) {
            lines.push(heading.clone());
        }
        lines.extend(self.caption(passage));
        lines.push(self.live_words(header));
        lines.retain(|line| !line.is_empty());
        lines.join("\n")
    }

    /// The sentence that leads to the table.
    fn caption(&self, Passage { bytes, .. }: &Passage) -> Option<String> {
        self.table_at(bytes.start)?;
        let mut before =
            self.structure.blocks.iter().rev().skip_while(|it| it.bytes.end > bytes.start);
        let text =
            self.live_words(&before.next().filter(|it| it.kind == BlockKind::Paragraph)?.bytes);
        Some(sentences(&text).last()?.trim().into())
            .filter(|it: &String| it.len() <= LONGEST_CAPTION)
    }
}

#[cfg(test)]
mod tests {
    use crate::{Cutter, testing::pages};

    #[test]
    fn a_row_deep_in_a_table_has_its_headings_its_caption_and_its_header() {
        let rows = String::from_iter((0..150).map(|n| format!("T Shop {n} | {n}.50\n")));
        let sketch = format!(
            "H2 Results\nP It rained.\nH3 Retail\nP It shone. Sales were:\nTH Site | Sales\n{rows}"
        );
        let page = pages(&["H1 Annual Report\nP Welcome.", &sketch]).remove(1);
        let settings =
            Vec::from_iter(Cutter::default().page(&page).iter().map(|it| page.setting(it)));
        assert_eq!(settings[1], "Results\nRetail\nSales were:\nSite  Sales");
    }
}
