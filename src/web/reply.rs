//! Documents, redirects and refusals as responses.

use std::cell::RefCell;
use std::io::{self, Write};

use axum::body::{Body, Bytes};
use axum::http::{HeaderMap, HeaderName, HeaderValue, StatusCode, header};
use axum::response::Response;
use base64::Engine;
use base64::engine::general_purpose::URL_SAFE_NO_PAD;
use flate2::write::ZlibEncoder;
use flate2::{Compress, Compression};
use itertools::chain;
use maud::{Markup, html};

use super::links::Role;
use super::routes::Draw;
use super::visit::Visit;
use super::{layout, wording};
use crate::error::{Error, Reason};
use crate::model::words::{printable, shortlist};

pub const HTML: &str = "text/html; charset=utf-8";
/// Carries what a form has done to the page that follows it.
const NOTICE_COOKIE: &str = "tourney-notice";
/// A cookie holds 4,096 bytes, and these grow by a third.
const MOST_NOTICE_BYTES: usize = 2400;

/// A text with its media type.
pub struct Document {
    pub media_type: &'static str,
    pub text: String,
}

/// A document that is ready to be sent many times.
pub struct ReadyDocument {
    media_type: &'static str,
    plain: Bytes,
    /// A large table shrinks to a twentieth, which a room's Wi-Fi needs.
    zipped: Option<Bytes>,
    etag: String,
}

fn gzip(text: &str) -> io::Result<Vec<u8>> {
    thread_local! {
        /// A new one for each page would leave a hole of 300 kB in the heap, behind the page that is kept.
        static ZIPPER: RefCell<ZlibEncoder<Vec<u8>>> = RefCell::new(ZlibEncoder::new_with_compress(
            Vec::new(),
            Compress::new_gzip(Compression::new(2), 15),
        ));
    }
    ZIPPER.with_borrow_mut(|zipper| {
        zipper.write_all(text.as_bytes())?;
        zipper.reset(Vec::new())
    })
}

impl From<Document> for ReadyDocument {
    fn from(Document { media_type, text }: Document) -> Self {
        Self {
            media_type,
            zipped: gzip(&text).ok().map(Bytes::from),
            etag: format!(
                "\"{:08x}-{:x}\"",
                crc32fast::hash(text.as_bytes()),
                text.len()
            ),
            plain: text.into_bytes().into_boxed_slice().into(),
        }
    }
}

impl ReadyDocument {
    pub fn bytes(&self) -> usize {
        self.plain.len() + self.zipped.as_ref().map_or(0, Bytes::len)
    }
}

pub fn response(
    status: StatusCode,
    headers: &[(HeaderName, &str)],
    body: impl Into<Body>,
) -> Response {
    let mut response = Response::new(body.into());
    *response.status_mut() = status;
    for (name, value) in headers {
        response
            .headers_mut()
            .extend(HeaderValue::from_str(value).map(|value| (name.clone(), value)));
    }
    response
}

pub fn cookie<'a>(headers: &'a HeaderMap, name: &str) -> Option<&'a str> {
    let lines = headers.get_all(header::COOKIE).iter();
    let mut cookies = lines.flat_map(|line| line.as_bytes().split(|byte| *byte == b';'));
    cookies.find_map(|one| {
        str::from_utf8(one)
            .ok()?
            .trim()
            .strip_prefix(name)?
            .strip_prefix('=')
    })
}

/// `Lax`, since a link is followed from a chat or a camera, and a `Strict` cookie would not come along.
pub fn set_cookie(name: &str, value: &str, seconds: u32) -> String {
    format!("{name}={value}; Path=/; Max-Age={seconds}; HttpOnly; SameSite=Lax")
}

pub fn send(visit: &Visit, document: &ReadyDocument) -> Response {
    let sent = |name| {
        visit
            .headers
            .get(name)
            .and_then(|value: &HeaderValue| value.to_str().ok())
    };
    if sent(header::IF_NONE_MATCH) == Some(&document.etag) {
        return response(
            StatusCode::NOT_MODIFIED,
            &[(header::ETAG, &document.etag)],
            (),
        );
    }
    let media_type = (header::CONTENT_TYPE, document.media_type);
    let notice = cookie(&visit.headers, NOTICE_COOKIE)
        .filter(|_| document.media_type == HTML && !visit.is_asking_again());
    if let Some(Ok(notice)) = notice.map(|notice| URL_SAFE_NO_PAD.decode(notice)) {
        let notice = html! { div.done { @for line in String::from_utf8_lossy(&notice).lines() { p { (line) } } } };
        let page = layout::with_notice(&String::from_utf8_lossy(&document.plain), notice);
        return response(
            StatusCode::OK,
            &[
                media_type,
                (header::SET_COOKIE, &set_cookie(NOTICE_COOKIE, "", 0)),
            ],
            page,
        );
    }
    let etag = (header::ETAG, &*document.etag);
    match &document.zipped {
        Some(zipped)
            if sent(header::ACCEPT_ENCODING).is_some_and(|accepted| accepted.contains("gzip")) =>
        {
            response(
                StatusCode::OK,
                &[media_type, etag, (header::CONTENT_ENCODING, "gzip")],
                zipped.clone(),
            )
        }
        _ => response(StatusCode::OK, &[media_type, etag], document.plain.clone()),
    }
}

pub fn redirect(location: &str) -> Response {
    response(StatusCode::SEE_OTHER, &[(header::LOCATION, location)], ())
}

/// Leads to a page that shows all that the visit has told.
pub fn done(visit: &Visit, location: &str) -> Response {
    let told = visit.told.take();
    if told.is_empty() {
        return redirect(location);
    }
    let lines = told.iter().map(|line| printable(line).into_owned());
    let mut text = shortlist::<String>(lines, told.len()).join("\n");
    if text.len() > MOST_NOTICE_BYTES {
        let end = (0..MOST_NOTICE_BYTES).rfind(|at| text.is_char_boundary(*at));
        text.replace_range(end.unwrap_or(0).., "…");
    }
    let notice = set_cookie(NOTICE_COOKIE, &URL_SAFE_NO_PAD.encode(text), 60);
    response(
        StatusCode::SEE_OTHER,
        &[(header::LOCATION, location), (header::SET_COOKIE, &notice)],
        (),
    )
}

/// A page that only says why there is no other.
pub fn refuse(status: StatusCode, role: Option<Role>, why: &str) -> Response {
    let page = layout::refusal(role, html! { p { (why) } });
    response(status, &[(header::CONTENT_TYPE, HTML)], page.text)
}

/// Tells an error on the page of the form that led to it, with what was typed.
pub fn failure(visit: &Visit, error: &Error, form_page: Option<Draw>) -> Response {
    let (status, sentences) = match error.reason {
        // The cause may name a path.
        Reason::Database(_) if !visit.is_host() => (
            StatusCode::SERVICE_UNAVAILABLE,
            vec!["The record cannot be reached just now. Try again, or tell the host.".to_owned()],
        ),
        Reason::Database(_) => (StatusCode::SERVICE_UNAVAILABLE, wording::sentences(error)),
        Reason::Conflict => (StatusCode::CONFLICT, wording::sentences(error)),
        Reason::Missing if form_page.is_none() => {
            (StatusCode::NOT_FOUND, wording::sentences(error))
        }
        _ => (StatusCode::UNPROCESSABLE_ENTITY, wording::sentences(error)),
    };
    let told = visit.told.take();
    let why = html! { @for sentence in chain(&sentences, &told) { p { (printable(sentence)) } } (agreement(visit)) };
    let page = match form_page.map(|draw| draw(visit)) {
        Some(Ok(page)) => {
            layout::with_notice(&page.text, html! { div.refused role="alert" { (why) } })
        }
        _ => layout::refusal(visit.role, why).text,
    };
    response(status, &[(header::CONTENT_TYPE, HTML)], page)
}

/// The form that says yes to a question, if one was asked.
fn agreement(visit: &Visit) -> Markup {
    let questions = visit.questions.take();
    let answers = questions.iter().map(|answer| ("agreed", answer));
    let fields = visit
        .form
        .fields
        .iter()
        .map(|(name, value)| (name.as_str(), value));
    html! {
        @if !questions.is_empty() {
            form method="post" action=(visit.uri.path()) data-stays {
                @for (name, value) in chain(fields, answers) { input type="hidden" name=(name) value=(value); }
                button.danger { "Go ahead" }
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_text_that_a_thread_zips_comes_back_alone() {
        for text in ["<p>Ann</p>".repeat(9000), String::new(), "Bob".to_owned()] {
            let zipped = gzip(&text).unwrap();
            let unzipped = io::read_to_string(flate2::read::GzDecoder::new(&zipped[..]));
            assert_eq!(unzipped.unwrap(), text);
        }
    }
}
