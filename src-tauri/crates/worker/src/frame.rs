//! The wire format: two little-endian `u32` lengths, then the JSON, then the bytes.

use std::io::{self, Read};

use serde::{Serialize, de::DeserializeOwned};
use tokio::io::{AsyncRead, AsyncReadExt};

/// One message, and the bytes that travel beside it.
#[derive(Debug, PartialEq)]
pub struct Frame<T> {
    pub message: T,
    pub bytes: Vec<u8>,
}

/// All of a frame that comes before its bytes, so that those need no copy.
pub(crate) fn head(message: &impl Serialize, bytes: &[u8]) -> io::Result<Vec<u8>> {
    let json = serde_json::to_vec(message)?;
    let length = |part: &[u8]| u32::try_from(part.len()).map_err(io::Error::other);
    Ok([&length(&json)?.to_le_bytes()[..], &length(bytes)?.to_le_bytes(), &json].concat())
}

fn lengths([a, b, c, d, e, f, g, h]: [u8; 8]) -> [u64; 2] {
    [u32::from_le_bytes([a, b, c, d]).into(), u32::from_le_bytes([e, f, g, h]).into()]
}

/// Beyond a few megabytes the buffers grow as bytes arrive, so a damaged length can't claim gigabytes.
fn buffers(header: [u8; 8]) -> [Vec<u8>; 2] {
    lengths(header).map(|length| Vec::with_capacity(length.min(4 << 20) as usize))
}

impl<T: DeserializeOwned> Frame<T> {
    pub(crate) fn read(input: &mut impl Read) -> io::Result<Self> {
        let mut header = [0; 8];
        input.read_exact(&mut header)?;
        let mut parts = buffers(header);
        for (part, length) in parts.iter_mut().zip(lengths(header)) {
            input.take(length).read_to_end(part)?;
        }
        Self::assemble(header, parts)
    }

    pub(crate) async fn read_async(input: &mut (impl AsyncRead + Unpin)) -> io::Result<Self> {
        let mut header = [0; 8];
        input.read_exact(&mut header).await?;
        let mut parts = buffers(header);
        for (part, length) in parts.iter_mut().zip(lengths(header)) {
            input.take(length).read_to_end(part).await?;
        }
        Self::assemble(header, parts)
    }

    fn assemble(header: [u8; 8], [json, bytes]: [Vec<u8>; 2]) -> io::Result<Self> {
        if lengths(header) != [json.len() as u64, bytes.len() as u64] {
            return Err(io::ErrorKind::UnexpectedEof.into());
        }
        // serde's message can quote the input, which may be a document's text.
        let message = serde_json::from_slice(&json).map_err(|_| io::ErrorKind::InvalidData)?;
        Ok(Self { message, bytes })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_frame_reads_back_whole_and_fails_when_cut_anywhere() {
        let wire = [head(&"héllo", b"\0\x01\x02").unwrap(), b"\0\x01\x02".to_vec()].concat();

        let frame = Frame::<String>::read(&mut &wire[..]).unwrap();
        assert_eq!(frame, Frame { message: "héllo".into(), bytes: vec![0, 1, 2] });

        for cut in 0..wire.len() {
            let error = Frame::<String>::read(&mut &wire[..cut]).unwrap_err();
            assert_eq!(error.kind(), io::ErrorKind::UnexpectedEof, "cut at {cut}");
        }
    }
}
