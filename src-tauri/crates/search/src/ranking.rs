//! Making one order out of several.

/// The larger, the less the very first places of a list stand out.
const EVENNESS: f32 = 10.0;

/// Reciprocal rank fusion of two lists, each best first. Scores of different kinds can't be
/// added, and places can.
pub(crate) fn fuse(lists: [&[i64]; 2]) -> Vec<i64> {
    let mut scores: Vec<(i64, f32)> = Vec::new();
    for list in lists {
        for (place, &id) in list.iter().enumerate() {
            let score = 1.0 / (EVENNESS + place as f32);
            match scores.iter_mut().find(|(known, _)| *known == id) {
                Some((_, sum)) => *sum += score,
                None => scores.push((id, score)),
            }
        }
    }
    by_score(scores)
}

/// Best first. Equals keep their order.
pub(crate) fn by_score(mut scores: Vec<(i64, f32)>) -> Vec<i64> {
    scores.sort_by(|a, b| b.1.total_cmp(&a.1));
    scores.into_iter().map(|(id, _)| id).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn what_two_lists_agree_on_comes_before_what_one_likes_best() {
        assert_eq!(fuse([&[1, 2], &[3, 2]]), [2, 1, 3]);
    }
}
