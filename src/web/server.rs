//! The socket and its connections.

use std::io::ErrorKind;
use std::net::{SocketAddrV4, TcpListener};
use std::path::Path;
use std::sync::Arc;
use std::time::Duration;

use hyper::server::conn::http1;
use hyper_util::rt::{TokioIo, TokioTimer};
use hyper_util::service::TowerToHyperService;
use tokio::sync::Semaphore;
use tokio::time::{sleep, timeout};

use super::address::Addresses;
use super::app::App;
use super::lanes::LanePools;
use super::{Role, dispatch};
use crate::error::{Error, Result};
use crate::message::Setting;
use crate::model::BattleId;

const MOST_CONNECTIONS: usize = 2000;
/// Of the system's open files, so many are kept for the database.
const SPARE_FILES: usize = 120;
/// A connection that asks nothing for so long is closed.
const IDLE: Duration = Duration::from_secs(10);
/// So is any after this long, since it may be one that never reads its reply. A browser opens another.
const LIFETIME: Duration = Duration::from_secs(600);
const MOST_HEADER_BYTES: usize = 32 << 10;

/// A port that is ours, before anything is written for it.
pub struct Listening {
    listener: TcpListener,
    linked: SocketAddrV4,
}

/// A server that is ready to answer.
pub struct Server {
    listener: TcpListener,
    app: Arc<App>,
}

impl Listening {
    /// Port 0 is any that is free.
    pub fn on(port: u16, is_on_lan: bool) -> Result<Self> {
        let Addresses { bound, linked } = match is_on_lan {
            true => Addresses::of_this_machine()?,
            false => Addresses::LOOPBACK,
        };
        let listener = TcpListener::bind((bound, port)).map_err(|cause| {
            let cause = match cause.kind() {
                ErrorKind::AddrInUse => {
                    format!("port {port} is in use, perhaps by another tourney")
                }
                _ => format!("cannot listen on port {port}: {cause}"),
            };
            Error::failed(cause).hint(message!(
                "give {} another number, or 0 for any that is free",
                Setting::Port
            ))
        })?;
        let linked = SocketAddrV4::new(linked, listener.local_addr()?.port());
        Ok(Self { listener, linked })
    }

    /// `shared` are shared from now on, besides those that were.
    pub fn serving(
        self,
        database: &Path,
        shared: &[BattleId],
        wants_new_links: bool,
    ) -> Result<Server> {
        let app = App::new(database, self.linked, wants_new_links)?;
        app.set_shared(shared, true)?;
        Ok(Server {
            listener: self.listener,
            app: app.into(),
        })
    }
}

impl Server {
    pub fn link(&self, role: Role) -> Result<String> {
        Ok(self.app.link(&self.app.links.read()?, role))
    }

    /// Answers until `should_stop` says so, which is asked often.
    pub fn run(self, should_stop: fn() -> bool) -> Result<()> {
        let cannot_serve = |cause| Error::failed(format!("cannot serve: {cause}"));
        // One thread moves the bytes. The work is done on those of the lanes.
        let mut builder = tokio::runtime::Builder::new_current_thread();
        let runtime = builder.enable_all().build().map_err(cannot_serve)?;
        let (pools, queues) = LanePools::new().map_err(cannot_serve)?;
        let accepting = accept(
            self.listener,
            dispatch::router(&self.app, &queues),
            should_stop,
        );
        let accepted = runtime.block_on(accepting);
        drop(runtime);
        pools.stop(Duration::from_millis(200));
        self.app.close();
        accepted.map_err(cannot_serve)
    }
}

async fn accept(
    listener: TcpListener,
    router: axum::Router,
    should_stop: fn() -> bool,
) -> std::io::Result<()> {
    const PAUSE: Duration = Duration::from_millis(50);
    let wanted = MOST_CONNECTIONS + SPARE_FILES;
    let files = rlimit::increase_nofile_limit(wanted as u64)
        .map_or(wanted, |files| wanted.min(files as usize));
    let room = Arc::new(Semaphore::new(files.saturating_sub(SPARE_FILES).max(1)));
    listener.set_nonblocking(true)?;
    let listener = tokio::net::TcpListener::from_std(listener)?;
    while !should_stop() {
        let stream = match timeout(PAUSE, listener.accept()).await {
            Ok(Ok((stream, _))) => stream,
            Ok(Err(_)) => {
                sleep(PAUSE).await;
                continue;
            }
            Err(_) => continue,
        };
        let Ok(place) = room.clone().try_acquire_owned() else {
            continue;
        };
        _ = stream.set_nodelay(true);
        let connection = http1::Builder::new()
            .timer(TokioTimer::new())
            .header_read_timeout(IDLE)
            .max_buf_size(MOST_HEADER_BYTES)
            .serve_connection(
                TokioIo::new(stream),
                TowerToHyperService::new(router.clone()),
            );
        tokio::spawn(async move {
            let mut connection = std::pin::pin!(connection);
            if timeout(LIFETIME, &mut connection).await.is_err() {
                connection.as_mut().graceful_shutdown();
                _ = timeout(LIFETIME, connection).await;
            }
            drop(place);
        });
    }
    Ok(())
}
