//! The fields of a form or of a query.

use std::fmt::Display;
use std::str::FromStr;

use axum::body::{Body, to_bytes};
use axum::extract::{DefaultBodyLimit, FromRequest, Multipart, Request};
use axum::http::{Method, StatusCode, header};
use heck::ToSnakeCase;

use crate::error::{Error, Result};
use crate::message::Setting;
use crate::model::words::excerpt;

const MOST_FIELDS: usize = 200;

/// What a visitor has sent.
#[derive(Clone, Default)]
pub struct WebForm {
    pub fields: Vec<(String, String)>,
    /// A file's name and its bytes.
    pub upload: Option<(String, Vec<u8>)>,
}

/// `skip_rows` for `SkipRows`.
pub fn field_of(setting: Setting) -> String {
    format!("{setting:?}").to_snake_case()
}

impl<N: Into<String>, V: Into<String>> FromIterator<(N, V)> for WebForm {
    fn from_iter<I: IntoIterator<Item = (N, V)>>(fields: I) -> Self {
        let fields = fields.into_iter().take(MOST_FIELDS);
        Self {
            fields: fields
                .map(|(name, value)| (name.into(), value.into()))
                .collect(),
            upload: None,
        }
    }
}

impl WebForm {
    /// The body of a post, which may have `most` bytes, or else the query.
    pub async fn read(request: Request, most: usize) -> Result<Self, StatusCode> {
        let (parts, body) = request.into_parts();
        if parts.method != Method::POST {
            return Ok(
                form_urlencoded::parse(parts.uri.query().unwrap_or_default().as_bytes()).collect(),
            );
        }
        let bytes = to_bytes(body, most)
            .await
            .map_err(|_| StatusCode::PAYLOAD_TOO_LARGE)?;
        let kind = parts.headers.get(header::CONTENT_TYPE);
        if !kind.is_some_and(|kind| kind.as_bytes().starts_with(b"multipart/")) {
            return Ok(form_urlencoded::parse(&bytes).collect());
        }
        let mut request = Request::from_parts(parts, Body::from(bytes));
        DefaultBodyLimit::disable().apply(&mut request);
        let parts = Multipart::from_request(request, &())
            .await
            .map_err(|fault| fault.status())?;
        Self::of_parts(parts).await.map_err(|fault| fault.status())
    }

    async fn of_parts(
        mut parts: Multipart,
    ) -> Result<Self, axum::extract::multipart::MultipartError> {
        let mut form = Self::default();
        while let Some(part) = parts
            .next_field()
            .await?
            .filter(|_| form.fields.len() < MOST_FIELDS)
        {
            match part.file_name().map(str::to_owned) {
                // No file was chosen.
                Some(name) if name.is_empty() => {}
                Some(name) => form.upload = Some((name, part.bytes().await?.into())),
                None => form.fields.push((
                    part.name().unwrap_or_default().to_owned(),
                    part.text().await?,
                )),
            }
        }
        Ok(form)
    }

    /// The values of a field as they were typed, blank ones too.
    pub fn typed(&self, name: &str) -> impl Iterator<Item = &str> {
        let own = self.fields.iter().filter(move |(own, _)| own == name);
        own.map(|(_, value)| value.as_str())
    }

    /// Those that are not blank, trimmed.
    pub fn all(&self, name: &str) -> impl Iterator<Item = &str> {
        self.typed(name)
            .map(str::trim)
            .filter(|value| !value.is_empty())
    }

    pub fn text(&self, name: &str) -> Option<&str> {
        self.all(name).next()
    }

    pub fn given(&self, setting: Setting) -> Option<&str> {
        self.text(&field_of(setting))
    }

    /// A setting's value, if it is given.
    pub fn read_with<T, E: Display>(
        &self,
        setting: Setting,
        parse: impl Fn(&str) -> Result<T, E>,
    ) -> Result<Option<T>> {
        let read = |text| parse(text).map_err(|fault| misread(setting, text, &fault));
        self.given(setting).map(read).transpose()
    }

    pub fn number<T: FromStr>(&self, setting: Setting) -> Result<Option<T>> {
        self.read_with(setting, |text| {
            text.parse().map_err(|_| "give a whole number")
        })
    }

    /// A field that a page fills in itself, or a part of its path.
    pub fn id<T: FromStr>(&self, name: &str) -> Result<T> {
        let id = self.text(name).and_then(|text| text.parse().ok());
        id.ok_or_else(|| Error::missing(format!("the request has no number for `{name}`")))
    }
}

pub fn misread(setting: Setting, text: &str, fault: &dyn Display) -> Error {
    Error::usage(message!("{} cannot be {}", setting, excerpt(text))).hint(fault.to_string())
}
