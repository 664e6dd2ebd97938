//! Keeps what was made for one visitor, so that a room of them costs no more.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use rustc_hash::FxHashMap;

use crate::error::Result;

/// After so many bytes have been made, all is dropped. What is still wanted is back within a second.
const MOST_BYTES: usize = 24 << 20;
const BYTES_A_SLOT: usize = 1000;

struct CacheSlot<V> {
    /// With the stamp of the state that it was made from.
    kept: Mutex<Option<(String, Arc<V>)>>,
    making: Mutex<()>,
}

/// Values by key, each good for as long as its stamp stays the same.
pub struct Cache<V>(Mutex<(CacheSlots<V>, usize)>);

type CacheSlots<V> = FxHashMap<String, Arc<CacheSlot<V>>>;

/// Nothing that is kept under these locks can be left half changed.
pub fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

impl<V> Default for Cache<V> {
    fn default() -> Self {
        Self(Mutex::default())
    }
}

impl<V> Cache<V> {
    /// Only one caller at a time runs `make`, which also says about how many bytes its value takes.
    /// Meanwhile the others wait, unless they are content with the value before.
    pub fn get(
        &self,
        key: &str,
        stamp: &str,
        takes_older: bool,
        make: impl FnOnce() -> Result<(V, usize)>,
    ) -> Result<Arc<V>> {
        let empty = || {
            Arc::new(CacheSlot {
                kept: Mutex::default(),
                making: Mutex::default(),
            })
        };
        let slot = lock(&self.0)
            .0
            .entry(key.to_owned())
            .or_insert_with(empty)
            .clone();
        let kept = |may_be_older: bool| {
            let kept = lock(&slot.kept);
            kept.as_ref()
                .filter(|(own, _)| may_be_older || own == stamp)
                .map(|(_, value)| value.clone())
        };
        if let Some(value) =
            kept(false).or_else(|| kept(takes_older && slot.making.try_lock().is_err()))
        {
            return Ok(value);
        }
        let _turn = lock(&slot.making);
        if let Some(value) = kept(false) {
            return Ok(value);
        }
        let made = make();
        self.count(
            BYTES_A_SLOT + made.as_ref().map_or(0, |(_, bytes)| *bytes),
            key,
        );
        let value = Arc::new(made?.0);
        *lock(&slot.kept) = Some((stamp.to_owned(), value.clone()));
        Ok(value)
    }

    fn count(&self, more: usize, latest: &str) {
        let (slots, bytes) = &mut *lock(&self.0);
        *bytes += more;
        if *bytes > MOST_BYTES {
            slots.retain(|key, _| key == latest);
            *bytes = 0;
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_value_is_made_again_only_for_another_stamp_or_when_too_much_is_kept() {
        let cache = Cache::default();
        let get = |key, stamp, value: u8, bytes| {
            *cache.get(key, stamp, false, || Ok((value, bytes))).unwrap()
        };
        assert_eq!(
            [
                get("a", "1", 1, 9),
                get("a", "1", 2, 9),
                get("a", "2", 3, 9)
            ],
            [1, 1, 3]
        );
        assert_eq!(
            [
                get("b", "1", 4, MOST_BYTES),
                get("b", "1", 5, 9),
                get("a", "2", 6, 9)
            ],
            [4, 4, 6]
        );
        let meanwhile = || Ok((*cache.get("a", "3", true, || unreachable!())? + 1, 9));
        assert_eq!(*cache.get("a", "3", false, meanwhile).unwrap(), 7);
    }
}
