//! A browser without script: it keeps cookies, and follows no redirect unasked.

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::time::Duration;

use itertools::Itertools;
use ureq::Agent;
use ureq::http::{HeaderMap, Request};

use crate::sandbox::assert_says;

pub fn agent() -> Agent {
    let config = Agent::config_builder()
        .proxy(None)
        .http_status_as_error(false)
        .max_redirects(0);
    config
        .timeout_global(Some(Duration::from_secs(120)))
        .build()
        .into()
}

#[derive(Clone)]
pub struct Client {
    agent: Agent,
    pub port: u16,
    cookies: RefCell<BTreeMap<String, String>>,
}

#[derive(Debug)]
pub struct Reply {
    pub status: u16,
    pub headers: HeaderMap,
    pub bytes: Vec<u8>,
    pub text: String,
}

impl Reply {
    #[track_caller]
    pub fn is(self, status: u16) -> Self {
        assert_eq!(self.status, status, "{}", self.text);
        self
    }

    #[track_caller]
    pub fn says(self, phrases: &[&str]) -> Self {
        assert_says(&self.text, phrases);
        self
    }

    #[track_caller]
    pub fn header(&self, name: &str) -> &str {
        self.headers[name].to_str().unwrap()
    }

    /// The value of the last hidden field with this name.
    #[track_caller]
    pub fn hidden(&self, name: &str) -> &str {
        let (_, rest) = self
            .text
            .rsplit_once(&format!(r#"name="{name}" value=""#))
            .expect(name);
        rest.split('"').next().unwrap()
    }
}

impl Client {
    pub fn new(port: u16) -> Self {
        Self {
            agent: agent(),
            port,
            cookies: RefCell::default(),
        }
    }

    /// `None` if the server gives no answer.
    pub fn send(
        &self,
        method: &str,
        path: &str,
        headers: &[(&str, &str)],
        body: &[u8],
    ) -> Option<Reply> {
        let cookies = self
            .cookies
            .borrow()
            .iter()
            .map(|(name, value)| format!("{name}={value}"))
            .join("; ");
        let request = Request::builder()
            .method(method)
            .uri(format!("http://127.0.0.1:{}{path}", self.port));
        let request = headers.iter().fold(
            request.header("cookie", cookies),
            |request, (name, value)| request.header(*name, *value),
        );
        let mut response = match method {
            "GET" => self.agent.run(request.body(()).unwrap()),
            _ => self.agent.run(request.body(body).unwrap()),
        }
        .ok()?;
        for cookie in response.headers().get_all("set-cookie") {
            let (name, value) = cookie
                .to_str()
                .unwrap()
                .split(';')
                .next()
                .unwrap()
                .split_once('=')
                .unwrap();
            match value {
                "" => self.cookies.borrow_mut().remove(name),
                _ => self
                    .cookies
                    .borrow_mut()
                    .insert(name.to_owned(), value.to_owned()),
            };
        }
        let bytes = response.body_mut().read_to_vec().ok()?;
        Some(Reply {
            status: response.status().as_u16(),
            headers: response.headers().clone(),
            text: String::from_utf8_lossy(&bytes).into_owned(),
            bytes,
        })
    }

    pub fn get(&self, path: &str) -> Reply {
        self.send("GET", path, &[], &[]).unwrap()
    }

    /// `fields` have `&` between them, and are encoded here.
    pub fn try_post(&self, path: &str, fields: &str) -> Option<Reply> {
        let fields = fields.split('&').filter_map(|field| field.split_once('='));
        let body = form_urlencoded::Serializer::new(String::new())
            .extend_pairs(fields)
            .finish();
        self.send(
            "POST",
            path,
            &[("content-type", "application/x-www-form-urlencoded")],
            body.as_bytes(),
        )
    }

    pub fn post(&self, path: &str, fields: &str) -> Reply {
        self.try_post(path, fields).unwrap()
    }

    /// Posts what must succeed, and gives the page that it leads to.
    #[track_caller]
    pub fn submit(&self, path: &str, fields: &str) -> Reply {
        self.get(self.post(path, fields).is(303).header("location"))
            .is(200)
    }

    pub fn upload(&self, path: &str, kind: &str, name: &str, file: &[u8]) -> Reply {
        let part =
            |field: &str| format!("--cut\r\nContent-Disposition: form-data; {field}\r\n\r\n");
        let head = format!(
            "{}{kind}\r\n{}",
            part("name=\"kind\""),
            part(&format!("name=\"file\"; filename=\"{name}\""))
        );
        let body = [head.as_bytes(), file, b"\r\n--cut--\r\n"].concat();
        self.send(
            "POST",
            path,
            &[("content-type", "multipart/form-data; boundary=cut")],
            &body,
        )
        .unwrap()
    }
}
