//! Which clients want to hear that a resource has changed.

use std::collections::{BTreeSet, VecDeque};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError, Weak};

use percent_encoding::percent_decode_str;
use tokio::sync::Notify;

/// How many resources one client may subscribe to.
pub(super) const MAX_SUBSCRIPTIONS: usize = 1000;

/// Every client of a server that has subscribed to something. Clones share them.
#[derive(Clone, Default)]
pub(super) struct Subscribers(Arc<Mutex<Vec<Weak<Subscriptions>>>>);

/// One client's subscriptions. Changes to a resource count as one until the client is told, so a
/// client that does not read loses none and takes no more memory.
#[derive(Default)]
pub(super) struct Subscriptions {
    state: Mutex<State>,
    changed: Notify,
}

#[derive(Default)]
struct State {
    /// Each URI percent-decoded, and as the client wrote it. A program may encode it another way.
    uris: BTreeSet<(Vec<u8>, String)>,
    untold: VecDeque<String>,
}

impl Subscribers {
    /// A client with no subscriptions yet. It is forgotten when this is dropped.
    pub fn add(&self) -> Arc<Subscriptions> {
        let client = Arc::default();
        let mut all = lock(&self.0);
        if all.len() == all.capacity() {
            all.retain(|client| client.strong_count() > 0);
        }
        all.push(Arc::downgrade(&client));
        client
    }

    pub fn tell(&self, uri: &str) {
        let decoded = decoded(uri);
        for client in lock(&self.0).iter().filter_map(Weak::upgrade) {
            client.mark(&decoded);
        }
    }

    /// The URIs that someone has subscribed to, in order.
    pub fn uris(&self) -> Vec<String> {
        let mut uris = BTreeSet::new();
        for client in lock(&self.0).iter().filter_map(Weak::upgrade) {
            uris.extend(lock(&client.state).uris.iter().map(|(_, uri)| uri.clone()));
        }
        Vec::from_iter(uris)
    }
}

impl Subscriptions {
    /// Whether there was room for it.
    pub fn insert(&self, uri: &str) -> bool {
        let (uris, entry) = (&mut lock(&self.state).uris, (decoded(uri), uri.to_owned()));
        uris.contains(&entry) || (uris.len() < MAX_SUBSCRIPTIONS && uris.insert(entry))
    }

    pub fn remove(&self, uri: &str) {
        let mut state = lock(&self.state);
        state.uris.remove(&(decoded(uri), uri.to_owned()));
        state.untold.retain(|untold| untold != uri);
    }

    /// Waits for a change, and gives its URI. Nothing is lost if the wait is given up.
    pub async fn next_change(&self) -> String {
        loop {
            // Made before looking, so that it misses no change after that.
            let changed = self.changed.notified();
            if let Some(uri) = self.take_untold() {
                return uri;
            }
            changed.await;
        }
    }

    fn take_untold(&self) -> Option<String> {
        lock(&self.state).untold.pop_front()
    }

    fn mark(&self, decoded: &[u8]) {
        let State { uris, untold } = &mut *lock(&self.state);
        let from_here = uris.range((decoded.to_vec(), String::new())..);
        for (rest, uri) in from_here.map_while(|(it, uri)| Some((it.strip_prefix(decoded)?, uri))) {
            if matches!(rest, [] | [b'?', ..]) && !untold.contains(uri) {
                untold.push_back(uri.clone());
                self.changed.notify_waiters();
            }
        }
    }
}

fn decoded(uri: &str) -> Vec<u8> {
    percent_decode_str(uri).collect()
}

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn changes_count_as_one_until_the_client_is_told() {
        let subscribers = Subscribers::default();
        let client = subscribers.add();
        for uri in ["a?n=1", "ab", "b%20b", "c"] {
            assert!(client.insert(uri));
        }
        for uri in ["b b", "a", "b%20b", "other", "c"] {
            subscribers.tell(uri);
        }
        client.remove("c");
        let told = || Vec::from_iter(std::iter::from_fn(|| client.take_untold()));
        assert_eq!(told(), ["b%20b", "a?n=1"]);
        subscribers.tell("a");
        assert_eq!(told(), ["a?n=1"]);
    }

    #[test]
    fn a_client_has_a_limited_number() {
        let client = Subscriptions::default();
        assert!((0..MAX_SUBSCRIPTIONS).all(|number| client.insert(&number.to_string())));
        assert!(client.insert("0"));
        assert!(!client.insert("one more"));
    }
}
