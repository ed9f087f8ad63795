//! An HTTP server on loopback that records its requests, and answers with any bytes.

use std::io::{self, BufRead, BufReader, Read, Write};
use std::net::{TcpListener, TcpStream};
use std::sync::{Arc, Mutex};
use std::{mem, thread};

use serde_json::Value;

#[derive(Clone, Debug)]
pub struct Request {
    pub method: String,
    /// The path and the query, as they were sent.
    pub target: String,
    /// With names in lower case.
    pub headers: Vec<(String, String)>,
    pub body: Vec<u8>,
    /// The number of its connection.
    pub connection: usize,
}

impl Request {
    pub fn path(&self) -> &str {
        self.target.split('?').next().unwrap()
    }

    pub fn query(&self) -> Vec<(String, String)> {
        decoded(self.target.split_once('?').unwrap_or_default().1.as_bytes())
    }

    pub fn form(&self) -> Vec<(String, String)> {
        decoded(&self.body)
    }

    pub fn header(&self, name: &str) -> Option<&str> {
        let mut found = self
            .headers
            .iter()
            .filter(|it| it.0.eq_ignore_ascii_case(name));
        let first = found.next().map(|it| &*it.1);
        assert_eq!(found.next(), None, "{name} was sent twice");
        first
    }

    pub fn text(&self) -> &str {
        str::from_utf8(&self.body).unwrap()
    }

    pub fn json(&self) -> Value {
        serde_json::from_slice(&self.body).unwrap()
    }

    fn read(stream: &mut BufReader<TcpStream>, connection: usize) -> Option<Self> {
        let lines = stream.by_ref().lines().map_while(Result::ok);
        let mut lines = lines.take_while(|line| !line.is_empty());
        let first = lines.next()?;
        let [method, target, _] = first.split(' ').collect::<Vec<_>>()[..] else {
            panic!("a broken request line: {first}");
        };
        let header = |line: String| {
            let (name, value) = line.split_once(':').unwrap();
            (name.to_lowercase(), value.trim_ascii().to_owned())
        };
        let mut request = Self {
            method: method.to_owned(),
            target: target.to_owned(),
            headers: lines.map(header).collect(),
            body: Vec::new(),
            connection,
        };
        let length = request
            .header("content-length")
            .map_or(0, |it| it.parse().unwrap());
        stream.take(length).read_to_end(&mut request.body).ok()?;
        Some(request)
    }
}

fn decoded(form: &[u8]) -> Vec<(String, String)> {
    form_urlencoded::parse(form).into_owned().collect()
}

/// A whole response. `headers` are lines such as `Location: /a`.
pub fn response(status: u16, headers: &[&str], body: impl AsRef<[u8]>) -> Vec<u8> {
    let (body, mut head) = (body.as_ref(), format!("HTTP/1.1 {status} Status\r\n"));
    head.extend(headers.iter().flat_map(|line| [*line, "\r\n"]));
    head += &format!("Content-Length: {}\r\n\r\n", body.len());
    [head.as_bytes(), body].concat()
}

type Respond = dyn Fn(&Request, &mut TcpStream) -> io::Result<()> + Send + Sync;

pub struct Upstream {
    pub port: u16,
    shared: Arc<Shared>,
}

struct Shared {
    requests: Mutex<Vec<Request>>,
    respond: Mutex<Arc<Respond>>,
}

impl Upstream {
    /// It answers `{}` until it is told otherwise.
    pub fn start() -> Self {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let port = listener.local_addr().unwrap().port();
        let shared = Arc::new(Shared {
            requests: Mutex::default(),
            respond: Mutex::new(Arc::new(|_, stream| {
                stream.write_all(&response(200, &[], "{}"))
            })),
        });
        let own = Arc::clone(&shared);
        thread::spawn(move || {
            for (connection, stream) in listener.incoming().enumerate() {
                let shared = Arc::clone(&own);
                thread::spawn(move || shared.serve(stream.unwrap(), connection));
            }
        });
        Self { port, shared }
    }

    pub fn url(&self) -> String {
        format!("http://127.0.0.1:{}/api", self.port)
    }

    /// An error from `respond` closes the connection.
    pub fn writes(
        &self,
        respond: impl Fn(&Request, &mut TcpStream) -> io::Result<()> + Send + Sync + 'static,
    ) {
        *self.shared.respond.lock().unwrap() = Arc::new(respond);
    }

    pub fn routes(&self, respond: impl Fn(&Request) -> Vec<u8> + Send + Sync + 'static) {
        self.writes(move |request, stream| stream.write_all(&respond(request)));
    }

    pub fn answers(&self, status: u16, headers: &[&str], body: impl AsRef<[u8]>) {
        let response = response(status, headers, body);
        self.routes(move |_| response.clone());
    }

    /// The requests since the last look.
    pub fn requests(&self) -> Vec<Request> {
        mem::take(&mut self.shared.requests.lock().unwrap())
    }

    /// The only request since the last look.
    #[track_caller]
    pub fn request(&self) -> Request {
        let [request] = self.requests().try_into().unwrap();
        request
    }
}

impl Shared {
    fn serve(&self, stream: TcpStream, connection: usize) -> io::Result<()> {
        let mut stream = BufReader::new(stream);
        while let Some(request) = Request::read(&mut stream, connection) {
            self.requests.lock().unwrap().push(request.clone());
            let respond = Arc::clone(&self.respond.lock().unwrap());
            respond(&request, stream.get_mut())?;
        }
        Ok(())
    }
}
