//! Distinct names, numbered as they come and sorted at the end.

use std::hash::BuildHasher;

use hashbrown::{DefaultHashBuilder, HashTable};

#[derive(Default)]
pub struct Names {
    /// Every name, end to end. The limit on a file's bytes keeps the offsets within 32 bits.
    letters: String,
    spans: Vec<[u32; 2]>,
    /// The key and the number of each name.
    table: HashTable<(Key, u32)>,
    hasher: DefaultHashBuilder,
}

/// A name of up to seven bytes is its own key, so finding it takes one visit to memory.
/// A longer name's key is its hash, with [`LONG`] as the last byte.
type Key = [u8; 8];
const LONG: u8 = u8::MAX;

impl Names {
    pub fn len(&self) -> usize {
        self.spans.len()
    }

    pub fn get(&self, number: u32) -> &str {
        let [start, end] = self.spans[number as usize];
        &self.letters[start as usize..end as usize]
    }

    /// The number of `name`, which is the next one if the name is new.
    pub fn number(&mut self, name: &str) -> u32 {
        let key = self.key(name);
        let hash = |key: Key| self.hasher.hash_one(u64::from_le_bytes(key));
        let is_it = |&(k, i): &(Key, u32)| k == key && (key[7] != LONG || self.get(i) == name);
        if let Some(&(_, number)) = self.table.find(hash(key), is_it) {
            return number;
        }
        let (number, start) = (self.spans.len() as u32, self.letters.len() as u32);
        self.table.insert_unique(hash(key), (key, number), |&(key, _)| hash(key));
        self.letters.push_str(name);
        self.spans.push([start, self.letters.len() as u32]);
        number
    }

    fn key(&self, name: &str) -> Key {
        let bits = match name.len() {
            0..8 => name.bytes().fold(1, |bits, byte| bits << 8 | u64::from(byte)),
            _ => self.hasher.hash_one(name) | u64::from(LONG) << 56,
        };
        bits.to_le_bytes()
    }

    /// The names in natural order (whole numbers by value, then text), and where each number went.
    pub fn sorted(mut self) -> (Vec<String>, Vec<u32>) {
        self.table = HashTable::new();
        let value = |i| self.get(i).parse().unwrap_or(i128::MAX);
        let mut order = Vec::from_iter((0..self.len() as u32).map(|i| (value(i), i)));
        order.sort_unstable_by(|a, b| a.0.cmp(&b.0).then_with(|| self.get(a.1).cmp(self.get(b.1))));
        let order: Box<[u32]> = order.into_iter().map(|(_, i)| i).collect();
        let mut place = vec![0; order.len()];
        order.iter().zip(0..).for_each(|(&i, k)| place[i as usize] = k);
        (order.iter().map(|&i| self.get(i).to_owned()).collect(), place)
    }
}
