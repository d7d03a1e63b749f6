//! How a recurrent model goes back after a wrong draft.
//!
//! The state returns to before the step, and the tokens that were right start the next batch.

/// How a batch stands to the one before it and the one after.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub enum Redo {
    #[default]
    None,
    /// It goes on from a state that is kept, and the next batch may start with some of its tokens.
    Possible,
    /// It starts with so many tokens of the last one, which was `Possible`, from the same state.
    Of(usize),
}
