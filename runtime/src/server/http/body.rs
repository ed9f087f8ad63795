//! Reading a request's body, within limits of size, time and memory.

use std::pin::pin;
use std::time::Duration;

use http::header::EXPECT;
use http::{HeaderMap, StatusCode};
use http_body_util::BodyExt;
use hyper::body::{Body, Bytes};
use tokio::sync::{Semaphore, SemaphorePermit};

use super::response::Rejection;

/// All the bodies in hand may add up to this many of the largest, or to [`LEAST_BUDGET`].
const LARGEST_AT_ONCE: usize = 8;
const LEAST_BUDGET: usize = 64 << 20;

pub struct Bodies {
    limit: usize,
    timeout: Duration,
    /// A permit is a byte. They are taken as bytes arrive, so promising a large body holds nothing.
    budget: Semaphore,
}

/// A body, which counts against the budget until it is dropped.
pub struct Received<'a> {
    pub bytes: Bytes,
    _held: Option<SemaphorePermit<'a>>,
}

impl Bodies {
    pub fn new(limit: usize, timeout: Duration) -> Self {
        let budget = limit.saturating_mul(LARGEST_AT_ONCE);
        let budget = Semaphore::new(budget.clamp(LEAST_BUDGET, Semaphore::MAX_PERMITS));
        Self {
            limit,
            timeout,
            budget,
        }
    }

    pub async fn read(
        &self,
        headers: &HeaderMap,
        body: impl Body<Data = Bytes>,
    ) -> Result<Received<'_>, Rejection> {
        let mut body = pin!(body);
        let declared_too_large = body.size_hint().lower() > self.limit as u64;
        if declared_too_large && headers.contains_key(EXPECT) {
            return Err(self.too_large());
        }

        let mut kept = if declared_too_large {
            Err(self.too_large())
        } else {
            Ok((Vec::new(), None))
        };
        // A refused body is read on and dropped: a client that is still sending would not see the answer.
        let reading = async {
            while let Some(frame) = body.frame().await {
                let data = frame.ok()?.into_data().unwrap_or_default();
                if let Ok((bytes, held)) = &mut kept
                    && let Err(rejection) = self.keep(&data, bytes, held)
                {
                    kept = Err(rejection);
                }
            }
            Some(())
        };
        let ended = tokio::time::timeout(self.timeout, reading).await;
        let (bytes, held) = kept?;
        match ended {
            Ok(Some(())) => Ok(Received {
                bytes: bytes.into(),
                _held: held,
            }),
            Ok(None) => Err(Rejection::new(
                StatusCode::BAD_REQUEST,
                "the body was cut short",
            )),
            Err(_) => {
                let message = format!("the body did not arrive within {:?}", self.timeout);
                Err(Rejection::new(StatusCode::REQUEST_TIMEOUT, message))
            }
        }
    }

    fn keep<'a>(
        &'a self,
        data: &[u8],
        bytes: &mut Vec<u8>,
        held: &mut Option<SemaphorePermit<'a>>,
    ) -> Result<(), Rejection> {
        let size = u32::try_from(data.len())
            .ok()
            .filter(|_| bytes.len() + data.len() <= self.limit);
        let more = self
            .budget
            .try_acquire_many(size.ok_or_else(|| self.too_large())?)
            .map_err(|_| {
                let message = "the server has too many large requests in hand";
                Rejection::new(StatusCode::SERVICE_UNAVAILABLE, message).retry_soon()
            })?;
        match held {
            Some(held) => held.merge(more),
            None => *held = Some(more),
        }
        bytes.extend_from_slice(data);
        Ok(())
    }

    fn too_large(&self) -> Rejection {
        let message = format!("the message is over the limit of {} bytes", self.limit);
        Rejection::new(StatusCode::PAYLOAD_TOO_LARGE, message)
    }
}

#[cfg(test)]
mod tests {
    use http_body_util::Full;

    use super::*;

    #[tokio::test]
    async fn bodies_in_hand_share_a_budget() {
        let mut bodies = Bodies::new(10, Duration::from_secs(60));
        bodies.budget = Semaphore::new(15);
        let headers = HeaderMap::new();
        let read = || bodies.read(&headers, Full::from("0123456789"));

        let first = read().await.ok().unwrap();
        let refused = read().await.err().unwrap().into_response();
        assert_eq!(refused.status(), StatusCode::SERVICE_UNAVAILABLE);
        drop(first);
        assert_eq!(read().await.ok().unwrap().bytes, "0123456789");
    }
}
