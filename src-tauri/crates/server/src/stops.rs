//! Ending text at a stop sequence, however it is split into pieces.

pub(crate) struct Stops {
    sequences: Vec<String>,
    /// Text that may be the start of one.
    held: String,
    pub met: bool,
}

impl Stops {
    pub fn new(mut sequences: Vec<String>) -> Self {
        sequences.retain(|it| !it.is_empty());
        Self { sequences, held: String::new(), met: false }
    }

    /// Gives the text that is sure to come before any.
    pub fn push(&mut self, more: &str) -> String {
        if self.met {
            return String::new();
        }
        let mut text = self.rest() + more;
        if let Some(at) = self.sequences.iter().filter_map(|it| text.find(it)).min() {
            self.met = true;
            text.truncate(at);
        } else if let Some((at, _)) = text
            .char_indices()
            .find(|&(at, _)| self.sequences.iter().any(|it| it.starts_with(&text[at..])))
        {
            self.held = text.split_off(at);
        }
        text
    }

    pub fn rest(&mut self) -> String {
        std::mem::take(&mut self.held)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_sequence_is_met_wherever_the_text_is_split() {
        for (text, before, met) in
            [("a é\n\nb", "a é", true), ("ééEND!", "éé", true), ("a\nbEN", "a\nbEN", false)]
        {
            for (at, _) in text.char_indices() {
                let mut stops = Stops::new(["\n\n", "END", ""].map(String::from).into());
                let given = stops.push(&text[..at]) + &stops.push(&text[at..]) + &stops.rest();
                assert_eq!((given.as_str(), stops.met), (before, met));
            }
        }
    }
}
