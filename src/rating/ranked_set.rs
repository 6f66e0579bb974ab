//! A sorted set that can count the keys before a key, and start reading at any position.

/// A chunk is halved when it outgrows this. Tests use tiny chunks, so that a few keys span several.
const MAX_CHUNK: usize = if cfg!(test) { 4 } else { 1024 };

/// The keys are kept in chunks, so a change moves at most one chunk's keys, and a count reads only
/// the chunks' lengths.
pub struct RankedSet<K> {
    /// In order. None is empty.
    chunks: Vec<Vec<K>>,
}

impl<K: Ord + Copy> RankedSet<K> {
    /// Adds a key, unless the set has it.
    pub fn insert(&mut self, key: K) {
        let index = self.chunk_for(&key).min(self.chunks.len().saturating_sub(1));
        let Some(chunk) = self.chunks.get_mut(index) else { return self.chunks.push(vec![key]) };
        if let Err(place) = chunk.binary_search(&key) {
            chunk.insert(place, key);
        }
        if chunk.len() > MAX_CHUNK {
            let upper_half = chunk.split_off(MAX_CHUNK / 2);
            self.chunks.insert(index + 1, upper_half);
        }
    }

    pub fn remove(&mut self, key: &K) {
        let index = self.chunk_for(key);
        let Some(chunk) = self.chunks.get_mut(index) else { return };
        if let Ok(place) = chunk.binary_search(key) {
            chunk.remove(place);
        }
        if chunk.is_empty() {
            self.chunks.remove(index);
        }
    }

    /// How many keys come before `key`. It is `None` if the set lacks that key.
    pub fn position(&self, key: &K) -> Option<usize> {
        let index = self.chunk_for(key);
        let place = self.chunks.get(index)?.binary_search(key).ok()?;
        Some(self.chunks[..index].iter().map(Vec::len).sum::<usize>() + place)
    }

    /// The keys in order, without the first `skipped`.
    pub fn iter_from(&self, mut skipped: usize) -> impl Iterator<Item = &K> {
        self.chunks.iter().flat_map(move |chunk| {
            let skipped_here = skipped.min(chunk.len());
            skipped -= skipped_here;
            &chunk[skipped_here..]
        })
    }

    /// The index of the first chunk that does not end before `key`.
    fn chunk_for(&self, key: &K) -> usize {
        self.chunks.partition_point(|chunk| chunk.last() < Some(key))
    }
}

impl<K: Ord + Copy> FromIterator<K> for RankedSet<K> {
    fn from_iter<T: IntoIterator<Item = K>>(keys: T) -> Self {
        let mut keys = Vec::from_iter(keys);
        keys.sort_unstable();
        keys.dedup();
        Self { chunks: keys.chunks(MAX_CHUNK / 2).map(<[K]>::to_vec).collect() }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::game::tests::rng;
    use rand::RngExt;
    use std::collections::BTreeSet;

    #[test]
    fn it_agrees_with_a_plain_set_through_random_changes() {
        let rng = &mut rng(1);
        for first_keys in [vec![], vec![9, 3, 3, 20, 1]] {
            let mut plain = BTreeSet::from_iter(first_keys.clone());
            let mut ranked = RankedSet::from_iter(first_keys);
            for _ in 0..2000 {
                let key = rng.random_range(0..40_usize);
                if rng.random() {
                    plain.insert(key);
                    ranked.insert(key);
                } else {
                    plain.remove(&key);
                    ranked.remove(&key);
                }
                assert_eq!(ranked.position(&key), plain.iter().position(|&other| other == key));
                assert!(ranked.iter_from(key).eq(plain.iter().skip(key)));
            }
        }
    }
}
