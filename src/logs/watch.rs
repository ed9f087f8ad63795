//! Tells subscribers when a log file is written to.

use std::thread;
use std::time::{Duration, SystemTime};

use toolspec::Server;

use super::LogFolder;

const INTERVAL: Duration = Duration::from_secs(1);
/// The clock that dates files can lag the system's.
const CLOCK_LAG: Duration = Duration::from_millis(50);

/// Looks at the folder every second while anyone has subscribed, until the process ends.
pub fn watch(folder: LogFolder, server: Server) {
    thread::spawn(move || {
        let mut last_look = SystemTime::now();
        loop {
            thread::sleep(INTERVAL);
            let since = std::mem::replace(&mut last_look, SystemTime::now()) - CLOCK_LAG;
            if server.subscribed_uris().is_empty() {
                continue;
            }
            for file in folder.files() {
                if folder.modified(&file).is_ok_and(|time| time >= since) {
                    server.resource_changed(&format!("logs://tail/{}", file.replace('%', "%25")));
                }
            }
        }
    });
}
