//! The STREAM construction of Hoang, Reyhanitabar, Rogaway and Vizár, over AES-256-GCM.
//!
//! A nonce must never be used twice with one key. Each snapshot has a new random key, which
//! `Sealer::new` makes itself, and a nonce holds the number of its piece, which only counts up.
//! The nonce also says whether the piece is the last. So a piece opens only in its own place, and
//! a stream that is cut short is noticed.

use aes_gcm::{AeadInOut, Aes256Gcm};

use crate::{Result, keys::Key};

struct Stream {
    cipher: Aes256Gcm,
    /// Authenticated with each piece.
    context: Vec<u8>,
    pieces: u64,
}

impl Stream {
    fn next_nonce(&mut self, is_last: bool) -> [u8; 12] {
        let mut nonce = [0; 12];
        nonce[3..11].copy_from_slice(&self.pieces.to_be_bytes());
        nonce[11] = is_last.into();
        self.pieces += 1;
        nonce
    }

    fn seal(&mut self, mut piece: Vec<u8>, is_last: bool) -> Vec<u8> {
        let nonce = self.next_nonce(is_last);
        self.cipher
            .encrypt_in_place(&nonce.into(), &self.context, &mut piece)
            .expect("a piece is below GCM's 64 GiB");
        piece
    }
}

pub(super) struct Sealer(Stream);

impl Sealer {
    pub fn new(context: Vec<u8>) -> Result<(Self, Key)> {
        let key = Key::random()?;
        Ok((Self(Stream { cipher: key.cipher(), context, pieces: 0 }), key))
    }

    pub fn seal(&mut self, piece: Vec<u8>) -> Vec<u8> {
        self.0.seal(piece, false)
    }

    /// The last piece, which is empty.
    pub fn finish(mut self) -> Vec<u8> {
        self.0.seal(Vec::new(), true)
    }
}

pub(super) struct Opener(Stream);

#[derive(Debug, PartialEq)]
pub(super) enum Opened {
    Piece(Vec<u8>),
    End,
    Forged,
}

impl Opener {
    pub fn new(key: &Key, context: Vec<u8>) -> Self {
        Self(Stream { cipher: key.cipher(), context, pieces: 0 })
    }

    pub fn open(&mut self, mut sealed: Vec<u8>) -> Opened {
        const TAG: usize = 16;
        let is_last = sealed.len() == TAG;
        let nonce = self.0.next_nonce(is_last);
        match self.0.cipher.decrypt_in_place(&nonce.into(), &self.0.context, &mut sealed) {
            Ok(()) if is_last => Opened::End,
            Ok(()) => Opened::Piece(sealed),
            Err(_) => Opened::Forged,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_flip_cut_swap_and_other_context_is_noticed() {
        let plain = [b"one".to_vec(), b"two".to_vec(), b"three".to_vec()];
        let (mut sealer, key) = Sealer::new(b"model".into()).unwrap();
        let mut sealed: Vec<Vec<u8>> =
            plain.iter().map(|piece| sealer.seal(piece.clone())).collect();
        sealed.push(sealer.finish());
        let open = |pieces: &[Vec<u8>], context: &str| {
            let (mut opener, mut opened) = (Opener::new(&key, context.into()), Vec::new());
            for piece in pieces {
                match opener.open(piece.clone()) {
                    Opened::Piece(piece) => opened.push(piece),
                    Opened::End => return Some(opened),
                    Opened::Forged => break,
                }
            }
            assert!(plain.starts_with(&opened));
            None
        };
        assert_eq!(open(&sealed, "model"), Some(plain.to_vec()));
        assert_eq!(open(&sealed, "other"), None);

        let spoil = |change: &dyn Fn(&mut Vec<Vec<u8>>)| {
            let mut pieces = sealed.clone();
            change(&mut pieces);
            assert_eq!(open(&pieces, "model"), None);
        };
        for piece in 0..sealed.len() {
            spoil(&|pieces| drop(pieces.remove(piece)));
            spoil(&|pieces| pieces.truncate(piece));
            (0..piece).for_each(|other| spoil(&|pieces| pieces.swap(piece, other)));
            for byte in 0..sealed[piece].len() {
                spoil(&|pieces| pieces[piece][byte] ^= 1);
                spoil(&|pieces| pieces[piece].truncate(byte));
            }
        }
    }
}
