//! A connection as an rmcp transport.

use std::convert::Infallible;
use std::sync::Arc;

use futures_util::future::BoxFuture;
use rmcp::model::{ClientJsonRpcMessage, ServerJsonRpcMessage};
use rmcp::transport::Transport;
use rmcp::{RoleServer, ServiceExt};
use tokio::sync::mpsc;
use tokio_util::sync::CancellationToken;

use super::connection::Connection;
use crate::Server;

/// How many messages may wait for rmcp to take them.
const INBOX: usize = 16;

pub struct Link {
    inbox: mpsc::Receiver<ClientJsonRpcMessage>,
    connection: Arc<Connection>,
}

impl Link {
    pub fn open(server: &Server) -> (Self, Arc<Connection>) {
        let (sender, inbox) = mpsc::channel(INBOX);
        let connection = Arc::new(Connection::new(server, sender));
        let link = Self {
            inbox,
            connection: Arc::clone(&connection),
        };
        (link, connection)
    }

    /// Runs rmcp's service loop. Unboxed, it and the handler would be compiled once for each caller.
    pub fn serve(self, closed: CancellationToken) -> BoxFuture<'static, ()> {
        Box::pin(async move {
            let connection = Arc::clone(&self.connection);
            let service = connection.handler().clone().into_dyn();
            // This fails only when the connection closes before the client has begun.
            if let Ok(running) = service.serve_with_ct(self, closed).await {
                connection.begin(running.peer().clone());
                let _ = running.waiting().await;
            }
        })
    }
}

impl Transport<RoleServer> for Link {
    type Error = Infallible;

    fn send(
        &mut self,
        message: ServerJsonRpcMessage,
    ) -> impl Future<Output = Result<(), Infallible>> + Send + 'static {
        let connection = Arc::clone(&self.connection);
        async move {
            connection.send(message).await;
            Ok(())
        }
    }

    async fn receive(&mut self) -> Option<ClientJsonRpcMessage> {
        self.inbox.recv().await
    }

    async fn close(&mut self) -> Result<(), Infallible> {
        Ok(())
    }
}
