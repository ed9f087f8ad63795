//! Limiting how often each caller may call.

use std::collections::HashMap;
use std::net::{IpAddr, Ipv6Addr};
use std::sync::{Mutex, PoisonError};
use std::time::{Duration, Instant};

/// A caller that has been quiet may spend this much of its allowance at once.
const BURST: Duration = Duration::from_secs(1);

/// Whose allowance a request is taken from.
#[derive(PartialEq, Eq, Hash)]
pub enum Caller {
    Subject(String),
    Address(IpAddr),
    /// A router of someone else's told us neither.
    Unknown,
}

impl Caller {
    /// One machine can use every address of its IPv6 /64.
    pub fn at(address: IpAddr) -> Self {
        Self::Address(match address.to_canonical() {
            IpAddr::V6(address) => Ipv6Addr::from_bits(address.to_bits() >> 64 << 64).into(),
            address => address,
        })
    }
}

/// The generic cell rate algorithm: each request books `interval` of its caller's time.
pub struct RateLimit {
    interval: Duration,
    booked_until: Mutex<HashMap<Caller, Instant>>,
}

impl RateLimit {
    /// There is no limit of zero.
    pub fn per_second(requests: u32) -> Option<Self> {
        let interval = Duration::from_secs(1).checked_div(requests)?;
        Some(Self {
            interval,
            booked_until: Mutex::default(),
        })
    }

    pub fn admit(&self, caller: Caller, now: Instant) -> bool {
        let mut booked = self
            .booked_until
            .lock()
            .unwrap_or_else(PoisonError::into_inner);
        // Callers who owe nothing are forgotten before the table grows.
        if booked.len() == booked.capacity() {
            booked.retain(|_, until| *until > now);
            let busy = booked.len();
            booked.reserve(busy);
        }
        let until = booked.entry(caller).or_insert(now);
        let next = now.max(*until) + self.interval;
        let admitted = next <= now + BURST;
        if admitted {
            *until = next;
        }
        admitted
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn at(address: &str) -> Caller {
        Caller::at(address.parse().unwrap())
    }

    #[test]
    fn each_caller_gets_a_burst_and_then_the_rate() {
        let (limit, start) = (RateLimit::per_second(10).unwrap(), Instant::now());
        let admitted = |address, millis| {
            let now = start + Duration::from_millis(millis);
            (0..50).filter(|_| limit.admit(at(address), now)).count()
        };
        assert_eq!(admitted("2001:db8::1", 0), 10);
        assert_eq!(admitted("2001:db8::2", 0), 0);
        assert_eq!(admitted("2001:db8:1::1", 0), 10);
        assert_eq!(admitted("2001:db8::1", 300), 3);
        assert_eq!(admitted("2001:db8::1", 60_000), 10);
    }

    #[test]
    fn quiet_callers_are_forgotten() {
        let (limit, start) = (RateLimit::per_second(10).unwrap(), Instant::now());
        for caller in 0..10_000 {
            let now = start + Duration::from_millis(10 * caller);
            assert!(limit.admit(Caller::Subject(caller.to_string()), now));
        }
        assert!(limit.booked_until.lock().unwrap().len() < 100);
    }
}
