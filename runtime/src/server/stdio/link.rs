//! A connection as an rmcp transport.

use std::convert::Infallible;
use std::sync::Arc;

use rmcp::RoleServer;
use rmcp::model::{ClientJsonRpcMessage, ServerJsonRpcMessage};
use rmcp::transport::Transport;
use tokio::sync::mpsc;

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
