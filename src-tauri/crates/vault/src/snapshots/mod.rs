//! Snapshots of a model's state. `cache.db` holds their sealed pieces, and `vault.db` their keys.
//!
//! A snapshot is found by the tokens that it continues from and holds, so it can't be restored
//! under any other prompt or model. Whatever is wrong with one makes it a miss.

mod cache;
mod stream;

use std::{ops::Range, path::Path};

use cache::{Cache, Writing};
use rusqlite::{Transaction, params};
use sha2::{Digest, Sha256};
use stream::{Opened, Opener, Sealer};

use crate::{
    Result, Vault, VaultError,
    keys::{Key, random},
};

/// The state of `tokens[start..]`, for a model that has read the tokens before.
#[derive(Debug, Clone, Copy)]
pub struct TokenRange<'a> {
    /// Names the weights, the engine's version and the state's layout.
    pub model: &'a str,
    pub tokens: &'a [u32],
    pub start: usize,
}

impl TokenRange<'_> {
    fn digest(&self) -> [u8; 32] {
        extend(hasher(self.model), self.tokens).finalize().into()
    }

    fn context(&self) -> Vec<u8> {
        [&self.digest()[..], &(self.start as u64).to_le_bytes()].concat()
    }
}

fn hasher(model: &str) -> Sha256 {
    Sha256::new().chain_update(Sha256::digest(model))
}

fn extend(hasher: Sha256, tokens: &[u32]) -> Sha256 {
    hasher.chain_update(tokens.iter().flat_map(|token| token.to_le_bytes()).collect::<Vec<u8>>())
}

/// What a snapshot holds the text of. Deleting any of them deletes it.
#[derive(Debug, Clone, Default)]
pub struct Owners {
    pub chat: Option<String>,
    pub documents: Vec<String>,
}

impl Vault {
    /// The token ranges of the snapshots that lie along `tokens`, by their ends.
    pub fn snapshots_along(&self, model: &str, tokens: &[u32]) -> Result<Vec<Range<usize>>> {
        let db = self.db();
        let mut select = db.prepare_cached(
            "SELECT start, end, digest FROM snapshots WHERE model = ? AND end <= ? ORDER BY end",
        )?;
        let rows = select.query_map(params![model, tokens.len() as i64], |row| {
            Ok((
                row.get::<_, u32>(0)? as usize..row.get::<_, u32>(1)? as usize,
                row.get::<_, [u8; 32]>(2)?,
            ))
        })?;
        let (mut hashed, mut so_far, mut along) = (0, hasher(model), Vec::new());
        for row in rows {
            let (range, digest) = row?;
            (so_far, hashed) = (extend(so_far, &tokens[hashed..range.end]), range.end);
            if so_far.clone().finalize()[..] == digest {
                along.push(range);
            }
        }
        Ok(along)
    }

    /// Marks the snapshot as used, and gives its pieces.
    pub fn read_snapshot(&self, span: TokenRange) -> Result<SnapshotReader> {
        let (id, key): (i64, Vec<u8>) = self.db().query_row(
            "UPDATE snapshots SET used_at = unixepoch('subsec') WHERE digest = ? AND start = ? RETURNING id, key",
            params![span.digest(), span.start as i64],
            |row| Ok((row.get(0)?, row.get(1)?)),
        )?;
        let key = Key::from_bytes(&zeroize::Zeroizing::new(key)).ok_or(VaultError::Damaged)?;
        let (cache, opener) =
            (Cache::open(self.cache_folder()?)?, Opener::new(&key, span.context()));
        Ok(SnapshotReader { cache, opener, id, pieces: 0, whole: None })
    }

    /// Nothing is kept until the writer is given to [`Vault::keep_snapshot`].
    pub fn write_snapshot(&self, span: TokenRange) -> Result<SnapshotWriter> {
        let cache = Writing::begin(self.cache_folder()?)?;
        let (sealer, key) = Sealer::new(span.context())?;
        Ok(SnapshotWriter {
            cache,
            sealer,
            key,
            id: i64::from_le_bytes(random()?),
            pieces: 0,
            bytes: 0,
        })
    }

    /// Stores what was written, then evicts the least recently used down to `quota` bytes.
    pub fn keep_snapshot(
        &self,
        span: TokenRange,
        writer: SnapshotWriter,
        owners: &Owners,
        quota: u64,
    ) -> Result<()> {
        let SnapshotWriter { cache, sealer, key, id, pieces, bytes } = writer;
        cache.put(id, pieces, &sealer.finish())?;
        cache.commit()?;

        let register = || {
            let mut db = self.db();
            let transaction = db.transaction()?;
            transaction.execute(
                "INSERT INTO snapshots (id, key, model, start, end, digest, bytes, chat) VALUES (?, ?, ?, ?, ?, ?, ?, ?)",
                params![id, key.bytes(), span.model, span.start as i64, span.tokens.len() as i64, span.digest(), bytes as i64, owners.chat],
            )?;
            for document in &owners.documents {
                transaction.execute(
                    "INSERT INTO snapshot_documents VALUES (?, ?)",
                    params![id, document],
                )?;
            }
            transaction.commit()
        };
        let registered = register();
        self.evict_snapshots(quota)?;
        Ok(registered?)
    }

    /// Marks the snapshots along `tokens` as used, the earliest last, since the others need it.
    pub fn touch_snapshots(&self, model: &str, tokens: &[u32]) -> Result<()> {
        let along = self.snapshots_along(model, tokens)?;
        let mut db = self.db();
        let transaction = db.transaction()?;
        for range in along {
            transaction.execute(
                "UPDATE snapshots SET used_at = unixepoch('subsec') - end / 1e6 WHERE digest = ?",
                [TokenRange { model, tokens: &tokens[..range.end], start: range.start }.digest()],
            )?;
        }
        Ok(transaction.commit()?)
    }

    /// For a snapshot that failed to restore.
    pub fn discard_snapshot(&self, span: TokenRange) -> Result<()> {
        self.db().execute(
            "DELETE FROM snapshots WHERE digest = ? AND start = ?",
            params![span.digest(), span.start as i64],
        )?;
        self.sweep_cache()
    }

    pub fn snapshot_bytes(&self) -> Result<u64> {
        Ok(self.db().query_row("SELECT coalesce(sum(bytes), 0) FROM snapshots", [], |row| {
            row.get::<_, i64>(0)
        })? as u64)
    }

    /// Deletes the least recently used snapshots until the rest take at most `quota` bytes.
    pub fn evict_snapshots(&self, quota: u64) -> Result<()> {
        if quota == 0 {
            // The file goes first, since that makes room on a full disk.
            self.folder().map(drop_cache).transpose()?;
            return self.delete(forget_all);
        }
        let evict = "DELETE FROM snapshots WHERE id IN (
            SELECT id FROM (SELECT id, sum(bytes) OVER (ORDER BY used_at DESC, end, id) AS total FROM snapshots)
            WHERE total > ?)";
        let quota = i64::try_from(quota).unwrap_or(i64::MAX);
        self.make_room_for(|db| Ok(db.execute(evict, [quota]).map(drop)?))?;
        self.sweep_cache()
    }

    /// Frees the space of pieces whose keys are gone.
    pub(crate) fn sweep_cache(&self) -> Result<()> {
        let Some(folder) = self.folder() else { return Ok(()) };
        let kept: Vec<i64> = self
            .db()
            .prepare("SELECT id FROM snapshots")?
            .query_map([], |row| row.get(0))?
            .collect::<rusqlite::Result<_>>()?;
        if kept.is_empty() {
            return Cache::delete(folder);
        }
        if !Cache::exists(folder) {
            return self.make_room_for(forget_all);
        }
        match Cache::open(folder).and_then(|cache| cache.keep_only(&kept)) {
            // The next sweep will do it.
            Ok(()) | Err(VaultError::Busy) => Ok(()),
            // Damage, or a disk too full even to delete from.
            Err(_) => {
                Cache::delete(folder)?;
                self.make_room_for(forget_all)
            }
        }
    }

    fn cache_folder(&self) -> Result<&Path> {
        self.folder().ok_or(VaultError::Missing)
    }
}

/// Each snapshot is a miss from now on.
pub(crate) fn drop_cache(folder: &Path) -> Result<()> {
    Cache::delete(folder)
}

fn forget_all(db: &Transaction) -> Result<()> {
    Ok(db.execute_batch("DELETE FROM snapshots")?)
}

pub struct SnapshotWriter {
    cache: Writing,
    sealer: Sealer,
    key: Key,
    id: i64,
    pieces: u32,
    bytes: u64,
}

impl SnapshotWriter {
    /// Gives the snapshot's size so far.
    pub fn push(&mut self, piece: Vec<u8>) -> Result<u64> {
        // An empty piece marks the end.
        if !piece.is_empty() {
            let sealed = self.sealer.seal(piece);
            self.cache.put(self.id, self.pieces, &sealed)?;
            self.pieces += 1;
            self.bytes += sealed.len() as u64;
        }
        Ok(self.bytes)
    }
}

/// Gives only pieces that are authentic and in their place, and ends at the first that isn't.
pub struct SnapshotReader {
    cache: Cache,
    opener: Opener,
    id: i64,
    pieces: u32,
    /// Set when the pieces end.
    whole: Option<bool>,
}

impl SnapshotReader {
    pub fn was_whole(&self) -> bool {
        self.whole == Some(true)
    }
}

impl Iterator for SnapshotReader {
    type Item = Vec<u8>;

    fn next(&mut self) -> Option<Vec<u8>> {
        if self.whole.is_none() {
            let sealed = self.cache.get(self.id, self.pieces);
            self.pieces += 1;
            match sealed.map_or(Opened::Forged, |sealed| self.opener.open(sealed)) {
                Opened::Piece(piece) => return Some(piece),
                last => self.whole = Some(last == Opened::End),
            }
        }
        None
    }
}

impl std::fmt::Debug for SnapshotWriter {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("SnapshotWriter").field("bytes", &self.bytes).finish_non_exhaustive()
    }
}

impl std::fmt::Debug for SnapshotReader {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("SnapshotReader").field("pieces", &self.pieces).finish_non_exhaustive()
    }
}

#[cfg(test)]
mod tests {
    use std::fs;

    use super::*;
    use crate::{documents::tests::document, vault::tests::new_vault};

    const PIECE: usize = 100_000;

    fn span(tokens: &[u32], start: usize) -> TokenRange<'_> {
        TokenRange { model: "model", tokens, start }
    }

    /// Two pieces, filled with the last token.
    fn store(vault: &Vault, span: TokenRange, owners: &Owners, quota: u64) {
        let mut writer = vault.write_snapshot(span).unwrap();
        for _ in 0..2 {
            writer.push(vec![*span.tokens.last().unwrap() as u8; PIECE]).unwrap();
        }
        vault.keep_snapshot(span, writer, owners, quota).unwrap();
    }

    fn restores(vault: &Vault, span: TokenRange) -> bool {
        let Ok(mut reader) = vault.read_snapshot(span) else { return false };
        assert!(
            reader.by_ref().all(|piece| piece == vec![*span.tokens.last().unwrap() as u8; PIECE])
        );
        reader.was_whole()
    }

    #[test]
    fn a_snapshot_is_found_only_along_its_own_tokens_and_model() {
        let (folder, vault, _) = new_vault();
        for (tokens, start) in [(&[1, 2][..], 0), (&[1, 2, 3], 2), (&[1, 9, 4], 2)] {
            store(&vault, span(tokens, start), &Owners::default(), u64::MAX);
        }
        assert_eq!(vault.snapshots_along("model", &[1, 2, 3, 4]).unwrap(), [0..2, 2..3]);
        assert!(vault.snapshots_along("model", &[1]).unwrap().is_empty());
        assert!(vault.snapshots_along("other", &[1, 2, 3]).unwrap().is_empty());
        assert!(restores(&vault, span(&[1, 2, 3], 2)));
        assert!(
            !fs::read(folder.path().join("cache.db"))
                .unwrap()
                .windows(32)
                .any(|bytes| bytes == [3; 32])
        );
    }

    #[test]
    fn any_damage_to_the_cache_is_a_miss_and_the_cache_works_again() {
        let (folder, vault, _) = new_vault();
        let (path, span) = (folder.path().join("cache.db"), span(&[7], 0));
        let (mut random, mut misses) = (fastrand::Rng::with_seed(8), 0);
        store(&vault, span, &Owners::default(), u64::MAX);
        for round in 0..40 {
            let mut bytes = fs::read(&path).unwrap();
            let at = random.usize(..if round % 4 == 0 { 100 } else { bytes.len() });
            if random.bool() {
                bytes[at] ^= 1 << random.u8(..8)
            } else {
                bytes.truncate(at)
            }
            fs::write(&path, bytes).unwrap();

            misses += usize::from(!restores(&vault, span));
            vault.discard_snapshot(span).unwrap();
            store(&vault, span, &Owners::default(), u64::MAX);
            assert!(restores(&vault, span));
        }
        assert!(misses > 20, "{misses}");
    }

    #[test]
    fn the_least_recently_used_goes_first_and_its_space_comes_back() {
        let (folder, vault, _) = new_vault();
        let quota = 5 * PIECE as u64;
        for token in [1, 2, 1, 3] {
            std::thread::sleep(std::time::Duration::from_millis(3));
            if !restores(&vault, span(&[token], 0)) {
                store(&vault, span(&[token], 0), &Owners::default(), quota);
            }
        }
        assert_eq!([1, 2, 3].map(|token| restores(&vault, span(&[token], 0))), [true, false, true]);
        assert!(vault.snapshot_bytes().unwrap() <= quota);

        vault.evict_snapshots(0).unwrap();
        assert!(!folder.path().join("cache.db").exists());
    }

    #[test]
    fn a_snapshot_goes_with_its_chat_or_any_of_its_documents() {
        let (folder, vault, _) = new_vault();
        let added = ["a", "b"].map(|name| vault.add_document(&document(name, &[name])).unwrap());
        let chat = vault.create_chat(&added).unwrap();
        let documents = added.map(|document| document.id).to_vec();
        store(
            &vault,
            span(&[1], 0),
            &Owners { chat: None, documents: documents.clone() },
            u64::MAX,
        );
        store(
            &vault,
            span(&[1, 2], 1),
            &Owners { chat: Some(chat.clone()), documents: documents.clone() },
            u64::MAX,
        );
        let size = || fs::metadata(folder.path().join("cache.db")).map_or(0, |file| file.len());
        let before = size();

        vault.delete_chat(&chat).unwrap();
        assert_eq!(vault.snapshots_along("model", &[1, 2]).unwrap().len(), 1);
        assert!(size() < before);
        vault.remove_document(&documents[1]).unwrap();
        assert_eq!((vault.snapshot_bytes().unwrap(), size()), (0, 0));
    }
}
