//! `tourney serve`, on loopback and a port that is free.

mod browser;
mod client;
mod command;
mod event;
mod forms;
mod kills;
mod routes;

use std::io::{BufRead, BufReader};
use std::process::Child;

use self::client::Client;
use crate::sandbox::Sandbox;

pub const ROLES: [&str; 3] = ["watcher", "scorer", "host"];

/// A server, which is killed when this is dropped.
pub struct Served {
    child: Child,
    links: serde_json::Value,
}

impl Served {
    pub fn start(sandbox: &Sandbox, arguments: &str) -> Self {
        Self::on_port(sandbox, 0, arguments)
    }

    pub fn on_port(sandbox: &Sandbox, port: u16, arguments: &str) -> Self {
        let mut child = sandbox.spawn(&format!("serve {arguments} --port {port} --format json"));
        let mut line = String::new();
        BufReader::new(child.stdout.as_mut().unwrap())
            .read_line(&mut line)
            .unwrap();
        match serde_json::from_str(&line) {
            Ok(links) => Self { child, links },
            Err(_) => panic!("{:?}", child.wait_with_output()),
        }
    }

    pub fn link(&self, role: &str) -> &str {
        self.links[role].as_str().unwrap()
    }

    /// The path of a link, which is the same on any port.
    pub fn join_path(&self, role: &str) -> String {
        format!("/join/{}", self.link(role).rsplit('/').next().unwrap())
    }

    pub fn port(&self) -> u16 {
        let rest = self.link("host").strip_prefix("http://127.0.0.1:").unwrap();
        rest.split('/').next().unwrap().parse().unwrap()
    }

    pub fn stranger(&self) -> Client {
        Client::new(self.port())
    }

    /// One who has followed the link of this role.
    pub fn client(&self, role: &str) -> Client {
        let client = self.stranger();
        client.get(&self.join_path(role)).is(303);
        client
    }
}

impl Drop for Served {
    fn drop(&mut self) {
        _ = self.child.kill();
        _ = self.child.wait();
    }
}
