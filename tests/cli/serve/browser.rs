//! Chromium, driven through WebDriver.

use std::io::{BufRead, BufReader};
use std::process::{Child, Stdio};

use serde_json::{Value, json};

use super::client::agent;
use crate::sandbox::{Sandbox, wait_until};

pub struct Driver {
    child: Child,
    port: u16,
}

/// One browser, with cookies of its own.
pub struct Window<'a> {
    driver: &'a Driver,
    session: String,
}

impl Driver {
    pub fn start(sandbox: &Sandbox) -> Self {
        let mut command = sandbox.program("chromedriver");
        command
            .arg("--port=0")
            .env("HOME", sandbox.path(""))
            .stdout(Stdio::piped())
            .stderr(Stdio::null());
        let mut child = command.spawn().unwrap();
        let mut lines = BufReader::new(child.stdout.as_mut().unwrap())
            .lines()
            .map(Result::unwrap);
        let port = lines.find_map(|line| {
            line.split_once("successfully on port ")?
                .1
                .trim_end_matches('.')
                .parse()
                .ok()
        });
        Self {
            child,
            port: port.unwrap(),
        }
    }

    fn call(&self, path: &str, body: Value) -> Result<Value, Value> {
        let reply = agent()
            .post(format!("http://127.0.0.1:{}/session{path}", self.port))
            .send(body.to_string());
        let mut reply: Value =
            serde_json::from_str(&reply.unwrap().body_mut().read_to_string().unwrap()).unwrap();
        let value = reply["value"].take();
        if value.get("error").is_some() {
            Err(value)
        } else {
            Ok(value)
        }
    }

    /// In it, `name` is loopback, and no other name is anything.
    pub fn window(&self, [width, height]: [u32; 2], name: &str) -> Window<'_> {
        let rules = format!(
            "--host-resolver-rules=MAP {name} 127.0.0.1, MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"
        );
        let mut args = vec![
            "--headless",
            "--disable-gpu",
            "--disable-quic",
            "--no-proxy-server",
            "--disable-dev-shm-usage",
            "--disable-background-networking",
            "--disable-component-update",
            &rules,
        ];
        // Chromium's own sandbox refuses to start as root.
        args.extend(nix::unistd::geteuid().is_root().then_some("--no-sandbox"));
        let is_phone = width < 500;
        let metrics = json!({ "width": width, "height": height, "pixelRatio": 1, "touch": false, "mobile": is_phone });
        let options = json!({ "args": args, "mobileEmulation": { "deviceMetrics": metrics } });
        let wanted =
            json!({ "goog:chromeOptions": options, "goog:loggingPrefs": { "browser": "ALL" } });
        let session = self
            .call("", json!({ "capabilities": { "alwaysMatch": wanted } }))
            .unwrap();
        Window {
            driver: self,
            session: session["sessionId"].as_str().unwrap().to_owned(),
        }
    }
}

impl Window<'_> {
    fn call(&self, path: &str, body: Value) -> Result<Value, Value> {
        self.driver.call(&format!("/{}{path}", self.session), body)
    }

    pub fn go(&self, address: &str) {
        self.call("/url", json!({ "url": address })).unwrap();
    }

    pub fn reload(&self) {
        self.call("/refresh", json!({})).unwrap();
    }

    /// `Null` while the page is being replaced.
    pub fn value(&self, expression: &str) -> Value {
        let script = json!({ "script": format!("return {expression}"), "args": [] });
        self.call("/execute/sync", script).unwrap_or_default()
    }

    #[track_caller]
    pub fn wait_for(&self, expression: &str) {
        wait_until(|| self.value(expression) == true);
    }

    #[track_caller]
    pub fn shows(&self, phrase: &str) {
        self.wait_for(&format!(
            "document.body.innerText.includes({})",
            json!(phrase)
        ));
    }

    /// Tries again while the element is not there, is covered, or has just been replaced.
    #[track_caller]
    fn act(&self, selector: &str, action: &str, body: Value) {
        wait_until(|| {
            let found = self.call(
                "/element",
                json!({ "using": "css selector", "value": selector }),
            );
            let id = found
                .ok()
                .and_then(|found| Some(found.as_object()?.values().next()?.as_str()?.to_owned()));
            id.is_some_and(|id| {
                self.call(&format!("/element/{id}/{action}"), body.clone())
                    .is_ok()
            })
        });
    }

    #[track_caller]
    pub fn click(&self, selector: &str) {
        self.value(&format!(
            "document.querySelector({})?.scrollIntoView({{ block: 'center' }})",
            json!(selector)
        ));
        self.act(selector, "click", json!({}));
    }

    #[track_caller]
    pub fn fill(&self, selector: &str, text: &str) {
        self.act(selector, "clear", json!({}));
        self.act(selector, "value", json!({ "text": text }));
    }

    /// What the console has, but for requests that were refused or not answered.
    pub fn faults(&self) -> Vec<Value> {
        let log = self.call("/se/log", json!({ "type": "browser" })).unwrap();
        let entries = log.as_array().unwrap().iter();
        entries
            .filter(|entry| entry["source"] != "network" && entry["level"] == "SEVERE")
            .cloned()
            .collect()
    }
}

impl Drop for Window<'_> {
    fn drop(&mut self) {
        _ = agent()
            .delete(format!(
                "http://127.0.0.1:{}/session/{}",
                self.driver.port, self.session
            ))
            .call();
    }
}

impl Drop for Driver {
    fn drop(&mut self) {
        _ = self.child.kill();
        _ = self.child.wait();
    }
}
