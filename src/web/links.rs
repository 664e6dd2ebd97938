//! The three links' secrets and what is shared, in a file beside the database that only its owner can read.

use std::collections::BTreeSet;
use std::io::{ErrorKind, Write};
use std::path::{Path, PathBuf};
use std::sync::Mutex;

use constant_time_eq::constant_time_eq;
use serde::{Deserialize, Serialize};

use super::cache::lock;
use crate::error::{Error, Result};
use crate::message::Setting;
use crate::model::{Named, named_enum};
use crate::store::beside;

named_enum! {
    /// What a link allows. Each may do all that those before it may.
    Role { Watcher = "watcher", Scorer = "scorer", Host = "host" }
}

/// What the file holds.
#[derive(Serialize, Deserialize)]
pub struct Links {
    watcher: String,
    scorer: String,
    host: String,
    /// Battles by their identities, since an id may mean another battle after a restore.
    pub shared: BTreeSet<String>,
}

/// The file is read for each request, so new links end the old ones in every server of the database.
pub struct LinksFile {
    path: PathBuf,
    changing: Mutex<()>,
}

/// 128 bits from the system's generator.
fn new_secret() -> String {
    format!("{:032x}", rand::random::<u128>())
}

impl Links {
    fn new(shared: BTreeSet<String>) -> Self {
        Self {
            watcher: new_secret(),
            scorer: new_secret(),
            host: new_secret(),
            shared,
        }
    }

    pub fn secret(&self, role: Role) -> &str {
        match role {
            Role::Watcher => &self.watcher,
            Role::Scorer => &self.scorer,
            Role::Host => &self.host,
        }
    }

    pub fn role_of(&self, secret: &str) -> Option<Role> {
        let fits = |role: &Role| constant_time_eq(self.secret(*role).as_bytes(), secret.as_bytes());
        Role::ALL.iter().copied().filter(fits).min()
    }
}

impl LinksFile {
    /// Makes the links if there are none, or if new ones are wanted. What is shared stays so.
    pub fn open(database: &Path, wants_new: bool) -> Result<Self> {
        let file = Self {
            path: beside(database, ".links"),
            changing: Mutex::default(),
        };
        let is_missing = file
            .path
            .metadata()
            .is_err_and(|cause| cause.kind() == ErrorKind::NotFound);
        if wants_new || is_missing {
            file.write(&Links::new(
                file.read().map(|old| old.shared).unwrap_or_default(),
            ))?;
        }
        file.read().map(|_| file)
    }

    pub fn read(&self) -> Result<Links> {
        let bytes =
            std::fs::read(&self.path).map_err(|cause| Error::file("read", &self.path, &cause))?;
        let is_strong =
            |links: &Links| Role::ALL.iter().all(|role| links.secret(*role).len() >= 32);
        serde_json::from_slice(&bytes)
            .ok()
            .filter(is_strong)
            .ok_or_else(|| {
                Error::failed(format!("{} is damaged", self.path.display()))
                    .hint(message!("{} makes new links", Setting::NewLinks))
            })
    }

    pub fn set_shared(&self, identities: Vec<String>, is_shared: bool) -> Result<()> {
        let _turn = lock(&self.changing);
        let mut links = self.read()?;
        links.shared.retain(|own| !identities.contains(own));
        links
            .shared
            .extend(identities.into_iter().filter(|_| is_shared));
        self.write(&links)
    }

    /// Whole or not at all. A temporary file has mode 600 from the start.
    fn write(&self, links: &Links) -> Result<()> {
        let write = || -> std::io::Result<()> {
            let mut draft =
                tempfile::NamedTempFile::new_in(self.path.parent().unwrap_or(Path::new(".")))?;
            draft.write_all(&serde_json::to_vec_pretty(links)?)?;
            draft.as_file().sync_all()?;
            Ok(draft.persist(&self.path).map(drop)?)
        };
        write().map_err(|cause| Error::file("write", &self.path, &cause))
    }
}
