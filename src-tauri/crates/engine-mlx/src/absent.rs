//! The engine of a build without MLX.

use std::{
    io::{Read, Write},
    ops::Range,
};

use carrel_engine::{EngineError, Load, Mask, Model, Processors, Result, Sampling, Token, Traits};

/// Has no values: no model ever loads.
#[derive(Debug)]
pub enum Mlx {}

impl Model for Mlx {
    type Checkpoint = ();

    fn probe(_: usize, _: bool) -> Result<Processors> {
        Self::load(&Load::default()).map(|model| match model {})
    }

    fn load(_: &Load) -> Result<Self> {
        Err(EngineError::Model(
            "this build of Carrel has no MLX, which needs Apple Silicon, or Linux on x86-64 and a \
             build made by scripts/run"
                .into(),
        ))
    }

    fn traits(&self) -> &Traits {
        match *self {}
    }

    fn encode(&self, _: &str) -> Result<Vec<Token>> {
        match *self {}
    }

    fn piece(&self, _: Token) -> Vec<u8> {
        match *self {}
    }

    fn append(&mut self, _: &[Token]) -> Result<()> {
        match *self {}
    }

    fn begin(&mut self, _: &Sampling) -> Result<()> {
        match *self {}
    }

    fn next(&mut self, _: Option<&Mask>) -> Result<Token> {
        match *self {}
    }

    fn next_with_draft(&mut self, _: &[Token], _: &[Mask]) -> Result<Vec<Token>> {
        match *self {}
    }

    fn score_next(&mut self, _: &[Token]) -> Result<Vec<f32>> {
        match *self {}
    }

    fn score(&mut self, _: &[Token], _: &[Token]) -> Result<Vec<f32>> {
        match *self {}
    }

    fn checkpoint(&mut self) -> Result<()> {
        match *self {}
    }

    fn restore(&mut self, _: usize, _: Option<&()>) -> Result<()> {
        match *self {}
    }

    fn export(&mut self, _: Range<usize>, _: Option<&()>, _: &mut dyn Write) -> Result<()> {
        match *self {}
    }

    fn import(&mut self, _: Range<usize>, _: &mut dyn Read) -> Result<()> {
        match *self {}
    }
}
