//! Reading a request's body, within limits of size, time and memory.

use std::pin::pin;
use std::sync::Arc;
use std::time::Duration;

use http::header::EXPECT;
use http::{HeaderMap, StatusCode};
use http_body_util::BodyExt;
use hyper::body::{Body as HttpBody, Bytes};
use tokio::sync::{OwnedSemaphorePermit, Semaphore};

use super::response::Rejection;
use crate::server::limits::Limits;
use crate::server::protocol::id_scanner::IdScanner;

/// What a request is taken to cost beside its headers and body. A call may outlive its connection,
/// so the limit on connections does not bound their number.
const OVERHEAD_BYTES: usize = 16 << 10;
/// A body with no more values than this never waits behind large ones.
const FEW_VALUES: usize = 256;

pub struct Bodies {
    limits: Limits,
    timeout: Duration,
    /// A permit is a byte. They are taken as bytes arrive, so promising a large body holds nothing.
    bytes: Arc<Semaphore>,
    /// A permit is a value. A body waits for them before it is parsed.
    values: Arc<Semaphore>,
}

/// A request's part of the server's memory, which it keeps until it is answered.
pub struct Reservation {
    bytes: OwnedSemaphorePermit,
    _values: Option<OwnedSemaphorePermit>,
}

enum Reading {
    Keeping(Vec<u8>, OwnedSemaphorePermit),
    /// A refused body is read on for its `id`. Also, a client that is still sending would not see
    /// the answer.
    Dropping(Rejection, IdScanner),
}

impl Bodies {
    pub fn new(limits: Limits, timeout: Duration) -> Self {
        let budget = |permits: usize| Arc::new(Semaphore::new(permits.min(Semaphore::MAX_PERMITS)));
        Self {
            limits,
            timeout,
            bytes: budget(limits.bytes_in_flight()),
            values: budget(2 * limits.message_values()),
        }
    }

    pub async fn read(
        &self,
        headers: &HeaderMap,
        body: impl HttpBody<Data = Bytes>,
    ) -> Result<(Vec<u8>, Reservation), Rejection> {
        let (body, bytes) = self.read_bytes(headers, body).await?;
        let values = self.limits.values_in(&body).map_err(|cause| {
            Rejection::new(StatusCode::PAYLOAD_TOO_LARGE, cause).of(IdScanner::scan(&body))
        })?;
        let _values = match values {
            ..=FEW_VALUES => None,
            _ => (Arc::clone(&self.values)
                .acquire_many_owned(permits(values))
                .await)
                .ok(),
        };
        Ok((body, Reservation { bytes, _values }))
    }

    /// Makes room for a batch's messages beyond the first.
    pub fn extend(&self, reservation: &mut Reservation, messages: usize) -> Result<(), Rejection> {
        reservation
            .bytes
            .merge(self.take(messages * OVERHEAD_BYTES)?);
        Ok(())
    }

    async fn read_bytes(
        &self,
        headers: &HeaderMap,
        body: impl HttpBody<Data = Bytes>,
    ) -> Result<(Vec<u8>, OwnedSemaphorePermit), Rejection> {
        let mut body = pin!(body);
        let admitted = match body.size_hint().lower() > self.limits.message_bytes as u64 {
            true if headers.contains_key(EXPECT) => return Err(self.too_long()),
            true => Err(self.too_long()),
            false => self.take(OVERHEAD_BYTES + header_bytes(headers)),
        };
        let mut reading = match admitted {
            Ok(held) => Reading::Keeping(Vec::new(), held),
            Err(rejection) => Reading::Dropping(rejection, IdScanner::default()),
        };
        let frames = async {
            while let Some(frame) = body.frame().await {
                self.add(&frame.ok()?.into_data().unwrap_or_default(), &mut reading);
            }
            Some(())
        };
        match (tokio::time::timeout(self.timeout, frames).await, reading) {
            (_, Reading::Dropping(rejection, scanner)) => Err(rejection.of(scanner.finish())),
            (Ok(Some(())), Reading::Keeping(bytes, held)) => Ok((bytes, held)),
            (Ok(None), _) => {
                let message = "the body was cut short";
                Err(Rejection::new(StatusCode::BAD_REQUEST, message))
            }
            (Err(_), _) => {
                let message = format!("the body did not arrive within {:?}", self.timeout);
                Err(Rejection::new(StatusCode::REQUEST_TIMEOUT, message))
            }
        }
    }

    fn add(&self, data: &[u8], reading: &mut Reading) {
        if let Reading::Keeping(bytes, held) = reading {
            let room = match bytes.len() + data.len() > self.limits.message_bytes {
                true => Err(self.too_long()),
                false => self.take(data.len()),
            };
            match room {
                Ok(room) => {
                    held.merge(room);
                    bytes.extend_from_slice(data);
                }
                Err(rejection) => {
                    let mut scanner = IdScanner::default();
                    scanner.feed(bytes);
                    *reading = Reading::Dropping(rejection, scanner);
                }
            }
        }
        if let Reading::Dropping(_, scanner) = reading {
            scanner.feed(data);
        }
    }

    fn take(&self, bytes: usize) -> Result<OwnedSemaphorePermit, Rejection> {
        let budget = Arc::clone(&self.bytes);
        budget.try_acquire_many_owned(permits(bytes)).map_err(|_| {
            let message = "the server has too many requests in flight";
            Rejection::new(StatusCode::SERVICE_UNAVAILABLE, message).retry_soon()
        })
    }

    fn too_long(&self) -> Rejection {
        Rejection::new(StatusCode::PAYLOAD_TOO_LARGE, self.limits.too_long())
    }
}

fn header_bytes(headers: &HeaderMap) -> usize {
    let sizes = (headers.iter()).map(|(name, value)| name.as_str().len() + value.len());
    sizes.sum()
}

fn permits(count: usize) -> u32 {
    u32::try_from(count).unwrap_or(u32::MAX)
}
