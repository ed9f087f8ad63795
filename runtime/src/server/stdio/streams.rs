//! Takes stdin and stdout away from the rest of the process.

use tokio::io::{AsyncRead, AsyncWrite};

pub use self::platform::{divert_stdout, take};

pub struct Streams {
    pub input: Box<dyn AsyncRead + Send + Unpin>,
    pub output: Box<dyn AsyncWrite + Send + Unpin>,
    /// Undoes, when dropped, what other holders of the streams would notice.
    _restore: Box<dyn Send>,
}

#[cfg(unix)]
mod platform {
    use std::fs::File;
    use std::io;
    use std::os::fd::{AsFd, OwnedFd};

    use rustix::fs::{FileType, OFlags, fcntl_getfl, fcntl_setfl, fstat};
    use rustix::stdio::{dup2_stdin, dup2_stdout};
    use tokio::net::unix::pipe;

    use super::Streams;

    /// The real stdout. From now on, what handlers and their children print goes to stderr.
    pub fn divert_stdout() -> io::Result<File> {
        let stdout = io::stdout().as_fd().try_clone_to_owned()?;
        dup2_stdout(io::stderr())?;
        Ok(stdout.into())
    }

    pub fn take() -> io::Result<Streams> {
        let input = io::stdin().as_fd().try_clone_to_owned()?;
        dup2_stdin(File::open("/dev/null")?)?;
        let output = OwnedFd::from(divert_stdout()?);

        // tokio reads and writes anything else on other threads, at a hand-off for each.
        let (polled_input, polled_output) = (Polled::new(&input)?, Polled::new(&output)?);
        Ok(Streams {
            input: match polled_input {
                Some(_) => Box::new(pipe::Receiver::from_owned_fd_unchecked(input)?),
                None => Box::new(tokio::fs::File::from_std(input.into())),
            },
            output: match polled_output {
                Some(_) => Box::new(pipe::Sender::from_owned_fd_unchecked(output)?),
                None => Box::new(tokio::fs::File::from_std(output.into())),
            },
            _restore: Box::new((polled_output, polled_input)),
        })
    }

    /// A pipe, or a socket as Node gives its children, that does not block until this is dropped.
    struct Polled {
        stream: OwnedFd,
        flags: OFlags,
    }

    impl Polled {
        fn new(stream: &OwnedFd) -> io::Result<Option<Self>> {
            let (this, stderr) = (fstat(stream)?, fstat(io::stderr())?);
            let kind = FileType::from_raw_mode(this.st_mode);
            // After `2>&1` stderr would stop blocking too, and `eprintln!` panic on a full pipe.
            let is_stderr = (this.st_dev, this.st_ino) == (stderr.st_dev, stderr.st_ino);
            if is_stderr || !matches!(kind, FileType::Fifo | FileType::Socket) {
                return Ok(None);
            }
            let (stream, flags) = (stream.try_clone()?, fcntl_getfl(stream)?);
            fcntl_setfl(&stream, flags | OFlags::NONBLOCK)?;
            Ok(Some(Self { stream, flags }))
        }
    }

    impl Drop for Polled {
        fn drop(&mut self) {
            let _ = fcntl_setfl(&self.stream, self.flags);
        }
    }
}

#[cfg(not(unix))]
mod platform {
    use std::io;

    use super::Streams;

    /// Stdout, which cannot be diverted here without `unsafe`.
    pub fn divert_stdout() -> io::Result<io::Stdout> {
        Ok(io::stdout())
    }

    pub fn take() -> io::Result<Streams> {
        Ok(Streams {
            input: Box::new(tokio::io::stdin()),
            output: Box::new(tokio::io::stdout()),
            _restore: Box::new(()),
        })
    }
}
