//! What all requests share.

use std::net::SocketAddrV4;
use std::path::{Path, PathBuf};
use std::sync::Mutex;
use std::time::{Duration, Instant};

use super::cache::{Cache, lock};
use super::links::{Links, LinksFile, Role};
use super::reply::ReadyDocument;
use super::runs::RunTable;
use crate::error::{DatabaseFault, Error, Result};
use crate::kinds::{Battle, Overview};
use crate::model::BattleId;
use crate::store::{Access, Notice, Store};

/// The server's state. All of it but the simulations in hand can be made again from the files.
pub struct App {
    database: PathBuf,
    pub links: LinksFile,
    /// The address that the links name.
    pub address: SocketAddrV4,
    pub machine: String,
    /// A browser sends the cookies of all ports, so each database has a name of its own.
    pub cookie: String,
    pub documents: Cache<ReadyDocument>,
    pub battles: Cache<FollowedBattle>,
    pub runs: RunTable,
    /// The connection that stamps are read through, and when it was opened.
    watch: Mutex<Option<(Store, Instant)>>,
}

/// A battle as the pages need it.
pub struct FollowedBattle {
    pub battle: Battle,
    pub overview: Option<Overview>,
}

impl App {
    pub fn new(database: &Path, address: SocketAddrV4, wants_new_links: bool) -> Result<Self> {
        Ok(Self {
            database: database.to_owned(),
            links: LinksFile::open(database, wants_new_links)?,
            address,
            machine: gethostname::gethostname().to_string_lossy().into_owned(),
            cookie: format!(
                "tourney-{:08x}",
                crc32fast::hash(database.as_os_str().as_encoded_bytes())
            ),
            documents: Cache::default(),
            battles: Cache::default(),
            runs: RunTable::default(),
            watch: Mutex::default(),
        })
    }

    pub fn open(&self, access: Access) -> Result<Store> {
        Store::open(&self.database, access, |notice| match notice {
            Notice::Waiting(waited) if waited > Duration::from_secs(20) => Err(Error::database(
                DatabaseFault::Locked,
                "another program keeps the database locked",
            )),
            _ => Ok(()),
        })
    }

    /// For reading a stamp. The connection is renewed each second, in case the file has been replaced.
    pub fn glance<T>(&self, read: impl FnOnce(&Store) -> Result<T>) -> Result<T> {
        let mut watch = lock(&self.watch);
        match &*watch {
            Some((store, opened)) if opened.elapsed() < Duration::from_secs(1) => read(store),
            _ => read(&watch.insert((self.open(Access::Read)?, Instant::now())).0),
        }
    }

    /// The last connection to close moves the log into the database, which is then one file again.
    pub fn close(&self) {
        self.runs.stop_all();
        lock(&self.watch).take();
    }

    pub fn link(&self, links: &Links, role: Role) -> String {
        format!("http://{}/join/{}", self.address, links.secret(role))
    }

    pub fn set_shared(&self, battles: &[BattleId], is_shared: bool) -> Result<()> {
        let mut identities = Vec::new();
        for id in battles {
            let stamp = self.glance(|store| store.battle_stamp(*id))?;
            identities.extend(stamp.map(|[identity, _]| identity));
        }
        self.links.set_shared(identities, is_shared)
    }
}
