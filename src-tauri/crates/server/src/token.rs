//! The secret that a client must show.

use std::{env, fs};

use carrel_core::{Carrel, Error, Result};
use data_encoding::BASE64URL_NOPAD;
use sha2::{Digest, Sha256};

const FILE: &str = "api-token";

#[derive(Clone)]
pub struct Token(String);

impl Token {
    /// `CARREL_API_TOKEN`, or else the one in the data folder, so that editors need be told once.
    pub fn of(carrel: &Carrel, renew: bool) -> Result<Self> {
        let usable = |token: String| Some(Self(token.trim().into())).filter(|it| !it.0.is_empty());
        if let Some(given) = env::var("CARREL_API_TOKEN").ok().and_then(usable) {
            return Ok(given);
        }
        let kept = fs::read_to_string(carrel.runtime.home.made()?.join(FILE)).ok().and_then(usable);
        if let Some(kept) = kept.filter(|_| !renew) {
            return Ok(kept);
        }
        let mut random = [0; 24];
        getrandom::fill(&mut random).map_err(Error::failed)?;
        let token = format!("carrel-{}", BASE64URL_NOPAD.encode(&random));
        carrel.runtime.home.write_file(FILE, token.as_bytes())?;
        Ok(Self(token))
    }

    pub fn reveal(&self) -> &str {
        &self.0
    }

    /// By their hashes, so that the time it takes tells nothing of the token.
    pub(crate) fn matches(&self, given: &str) -> bool {
        Sha256::digest(given) == Sha256::digest(&self.0)
    }
}

impl std::fmt::Debug for Token {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str("Token")
    }
}
