//! Passages' embeddings, and the search for the nearest.
//!
//! A vector is kept as one signed byte for each dimension, scaled to fill that range. Search reads
//! all that are in scope, which is exact and holds none of them in memory.

use std::{ops::RangeInclusive, panic, thread};

use rusqlite::{Connection, params};
use sha2::{Digest, Sha256};

use crate::{Result, Scope, Vault, VaultError};

/// From so many vectors on, a scan is shared between two cores.
const LONG_SCAN: i64 = 8000;

impl Vault {
    /// The ids of the passages that have no vector from any of `models`, the latest document's first.
    pub fn unembedded(&self, models: &[&str], scope: Scope) -> Result<Vec<i64>> {
        let (in_scope, ids) = scope.condition("id");
        let db = self.db();
        let mut select = db.prepare_cached(&format!(
            "SELECT id FROM passages WHERE {in_scope} AND NOT keywords_only
             AND id NOT IN (SELECT passage FROM vectors INDEXED BY vectors_by_text
                 WHERE model IN (SELECT value FROM json_each(?2)))
             ORDER BY id DESC"
        ))?;
        let models = serde_json::Value::from(models).to_string();
        Ok(select.query_map([ids, models], |row| row.get(0))?.collect::<rusqlite::Result<_>>()?)
    }

    pub fn has_vectors(&self, model: &str) -> Result<bool> {
        Ok(self.db().prepare_cached("SELECT 1 FROM vectors WHERE model = ?")?.exists([model])?)
    }

    /// Gives each passage the vector of another with the same text, if there is one: drafts of a
    /// document share most of theirs. Returns the rest.
    pub fn share_vectors(
        &self,
        model: &str,
        passages: Vec<(i64, String)>,
    ) -> Result<Vec<(i64, String)>> {
        let mut db = self.db();
        let transaction = db.transaction()?;
        let mut rest = Vec::new();
        for (id, text) in passages {
            let shared = transaction
                .prepare_cached(
                    "INSERT OR REPLACE INTO vectors
                     SELECT passages.id, model, digest, vector FROM vectors, passages
                     WHERE passages.id = ? AND model = ? AND digest = ? LIMIT 1",
                )?
                .execute(params![id, model, digest(&text)])?;
            if shared == 0 {
                rest.push((id, text));
            }
        }
        transaction.commit()?;
        Ok(rest)
    }

    /// Takes passages' ids and texts, and a vector for each. One that has been deleted is passed over.
    pub fn set_vectors(
        &self,
        model: &str,
        passages: &[(i64, String)],
        vectors: &[Vec<f32>],
    ) -> Result<()> {
        let mut db = self.db();
        let transaction = db.transaction()?;
        for ((id, text), vector) in passages.iter().zip(vectors) {
            let bytes = Vec::from_iter(quantized(vector).into_iter().map(i8::cast_unsigned));
            transaction
                .prepare_cached(
                    "INSERT OR REPLACE INTO vectors SELECT id, ?, ?, ? FROM passages WHERE id = ?",
                )?
                .execute(params![model, digest(text), bytes, id])?;
        }
        Ok(transaction.commit()?)
    }

    /// Passages' ids with the cosine of their angle to `vector`, nearest first.
    pub fn match_vector(
        &self,
        model: &str,
        vector: &[f32],
        scope: Scope,
        limit: usize,
    ) -> Result<Vec<(i64, f32)>> {
        let query = quantized(vector);
        let scan = |db: &Connection, ids| scan(db, model, &query, scope, ids);
        let db = self.db();
        let ends = "SELECT (SELECT min(passage) FROM vectors), (SELECT max(passage) FROM vectors)";
        let (Some(first), Some(last)): (Option<i64>, Option<i64>) =
            db.query_row(ends, [], |row| row.try_into())?
        else {
            return Ok(Vec::new());
        };
        let is_long = last - first >= LONG_SCAN
            && !matches!(scope, Scope::Documents([_]) | Scope::Passages(_));
        // Most of the time goes to decrypting pages, which a second connection does on another core.
        let second = is_long.then(|| self.second_connection(&db)).flatten();
        let mut scored = match second {
            None => scan(&db, first..=last)?,
            Some(second) => thread::scope(|threads| {
                let middle = i64::midpoint(first, last);
                let later = threads.spawn(move || scan(&second, middle + 1..=last));
                let earlier = scan(&db, first..=middle)?;
                Ok::<_, VaultError>(
                    [earlier, later.join().unwrap_or_else(|it| panic::resume_unwind(it))?].concat(),
                )
            })?,
        };
        scored.sort_by(|a, b| b.1.total_cmp(&a.1));
        scored.truncate(limit);
        Ok(scored)
    }
}

/// Each vector's cosine with `query`, of the passages in scope that have these ids.
fn scan(
    db: &Connection,
    model: &str,
    query: &[i8],
    scope: Scope,
    ids: RangeInclusive<i64>,
) -> Result<Vec<(i64, f32)>> {
    let (in_scope, listed) = scope.condition("passage");
    let mut select = db.prepare_cached(&format!(
        "SELECT passage, vector FROM vectors WHERE {in_scope} AND +model = ?2 AND passage BETWEEN ?3 AND ?4"
    ))?;
    let scored = select.query_map(params![listed, model, ids.start(), ids.end()], |row| {
        Ok((row.get(0)?, cosine(query, row.get_ref(1)?.as_blob()?)))
    })?;
    Ok(scored.collect::<rusqlite::Result<_>>()?)
}

fn digest(text: &str) -> Vec<u8> {
    Sha256::digest(text)[..16].to_vec()
}

fn quantized(vector: &[f32]) -> Vec<i8> {
    let largest = vector.iter().fold(f32::EPSILON, |largest, value| value.abs().max(largest));
    vector.iter().map(|value| (value / largest * 127.0).round() as i8).collect()
}

fn cosine(query: &[i8], stored: &[u8]) -> f32 {
    let (mut product, mut squares) = (0, [0, 0]);
    for (&a, &b) in query.iter().zip(stored) {
        let (a, b) = (i32::from(a), i32::from(b.cast_signed()));
        product += a * b;
        squares = [squares[0] + a * a, squares[1] + b * b];
    }
    product as f32 / (squares[0] as f32 * squares[1] as f32).sqrt().max(1.0)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{documents::tests::document, vault::tests::new_vault};

    #[test]
    fn a_scan_on_two_connections_gives_each_vector_once() {
        let (_folder, vault, _) = new_vault();
        vault.add_document(&document("early", &["east", "north"])).unwrap();
        let skip = "UPDATE sqlite_sequence SET seq = seq + ? WHERE name = 'passages'";
        assert_eq!(vault.db().execute(skip, [LONG_SCAN]).unwrap(), 1);
        vault.add_document(&document("late", &["west"])).unwrap();
        let ids = vault.unembedded(&["m"], Scope::Vault).unwrap();
        let passages = Vec::from_iter(ids.iter().map(|&id| (id, id.to_string())));
        vault
            .set_vectors("m", &passages, &[vec![1.0, 0.0], vec![1.0, 1.0], vec![0.0, 1.0]])
            .unwrap();
        let nearest = vault.match_vector("m", &[1.0, 0.0], Scope::Vault, 9).unwrap();
        assert_eq!(Vec::from_iter(nearest.iter().map(|it| it.0)), ids);
    }

    #[test]
    fn vectors_are_matched_in_scope_shared_by_text_and_deleted_with_their_document() {
        let (_folder, vault, _) = new_vault();
        let add = |name, pages| [vault.add_document(&document(name, pages)).unwrap().id];
        let with_texts = |ids: Vec<i64>| {
            Vec::from_iter(
                vault
                    .passages(&ids)
                    .unwrap()
                    .into_iter()
                    .map(|row| (row.id, row.text().to_owned())),
            )
        };
        let nearest = |model, scope| vault.match_vector(model, &[0.1, 0.9], scope, 9).unwrap();

        let draft = add("draft", &["east", "north"]);
        let wanting = with_texts(vault.unembedded(&["m"], Scope::Vault).unwrap());
        vault.set_vectors("m", &wanting, &[vec![0.0, 3.0], vec![1.0, 0.0]]).unwrap();
        assert_eq!(with_texts(vec![nearest("m", Scope::Vault)[0].0])[0].1, "north");
        assert!(nearest("another", Scope::Vault).is_empty());
        assert_eq!(vault.unembedded(&["another"], Scope::Vault).unwrap().len(), 2);

        let signed = add("signed", &["north", "west"]);
        let wanting = with_texts(vault.unembedded(&["m"], Scope::Documents(&signed)).unwrap());
        assert_eq!(vault.share_vectors("m", wanting.clone()).unwrap(), wanting[..1]);
        vault.remove_document(&draft[0]).unwrap();
        let [(id, cosine)] = nearest("m", Scope::Vault)[..] else { panic!() };
        assert!(id == wanting[1].0 && (cosine - 0.9939).abs() < 1e-3, "{cosine}");
        assert!(nearest("m", Scope::Documents(&draft)).is_empty());
    }
}
