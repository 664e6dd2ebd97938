//! One request, as its handler sees it. It is the pages' [`FrontEnd`].

use std::cell::RefCell;
use std::sync::Arc;

use axum::http::{HeaderMap, Uri, header};
use itertools::Itertools;

use super::app::{App, FollowedBattle};
use super::form::WebForm;
use super::links::{Links, Role};
use super::wording;
use crate::actions::{FrontEnd, find};
use crate::error::{Error, Reason, Result};
use crate::kinds::{Battle, Overview};
use crate::message::Message;
use crate::model::BattleId;
use crate::store::{Access, Store};

/// A request that has passed the checks of its route.
pub struct Visit {
    pub app: Arc<App>,
    pub links: Arc<Links>,
    pub role: Option<Role>,
    pub uri: Uri,
    pub headers: HeaderMap,
    /// The parts of the path that vary.
    pub params: WebForm,
    pub form: WebForm,
    /// The battle that the path names, with its stamp.
    battle: Option<(BattleId, [String; 2])>,
    /// What an action has told on the way, in sentences.
    pub told: RefCell<Vec<String>>,
    /// The values of the field `agreed` that would answer the questions so far.
    pub questions: RefCell<Vec<String>>,
}

impl Visit {
    pub fn new(
        app: Arc<App>,
        links: Links,
        role: Option<Role>,
        uri: Uri,
        headers: HeaderMap,
        params: WebForm,
        form: WebForm,
    ) -> Self {
        let (told, questions) = Default::default();
        Self {
            app,
            links: links.into(),
            role,
            uri,
            headers,
            params,
            form,
            battle: None,
            told,
            questions,
        }
    }

    /// The same page and role, with nothing else of this visitor's. Its numbers have one spelling, so that a page is kept only once.
    pub fn for_everyone(&self, has_rounds: bool) -> Result<Self> {
        let number = |(name, _): &(String, String)| {
            self.params
                .id(name)
                .map(|id: u64| (name.clone(), id.to_string()))
        };
        let round = match self.round().filter(|_| has_rounds) {
            Some(round) => self
                .followed()?
                .overview
                .as_ref()
                .and_then(Overview::rounds)
                .map(|(_, last)| round.clamp(1, last)),
            None => None,
        };
        let (told, questions) = Default::default();
        Ok(Self {
            app: self.app.clone(),
            links: self.links.clone(),
            role: self.role,
            uri: self.uri.clone(),
            headers: HeaderMap::new(),
            params: self
                .params
                .fields
                .iter()
                .map(number)
                .collect::<Result<_>>()?,
            form: round
                .map(|round| ("round", round.to_string()))
                .into_iter()
                .collect(),
            battle: self.battle.clone(),
            told,
            questions,
        })
    }

    /// Whether the battle that the path names, if any, is there for this visitor.
    pub fn admit_to_battle(&mut self) -> Result<bool> {
        let Some(named) = self.params.typed("battle").next() else {
            return Ok(true);
        };
        let Ok(id) = named.parse().map(BattleId) else {
            return Ok(false);
        };
        let stamp = self.app.glance(|store| store.battle_stamp(id))?;
        self.battle = stamp.map(|stamp| (id, stamp));
        Ok(self.is_shared() || self.is_host() && self.battle.is_some())
    }

    pub fn is_host(&self) -> bool {
        self.role == Some(Role::Host)
    }

    /// Only the host may overrule a simulation.
    pub fn may_enter(&self, battle: &Battle) -> bool {
        self.is_host() || self.role == Some(Role::Scorer) && battle.is_manual
    }

    pub fn is_shared(&self) -> bool {
        self.battle
            .as_ref()
            .is_some_and(|(_, [identity, _])| self.links.shared.contains(identity))
    }

    pub fn is_asking_again(&self) -> bool {
        self.headers.contains_key(header::IF_NONE_MATCH)
    }

    pub fn round(&self) -> Option<u32> {
        self.form.id("round").ok()
    }

    /// Changes whenever a live page at this path might.
    pub fn stamp(&self) -> Result<String> {
        let (secret, runs) = (self.links.secret(Role::Watcher), self.app.runs.changes());
        Ok(match &self.battle {
            Some((_, stamp)) => format!("{secret} {runs} {stamp:?} {}", self.is_shared()),
            None => format!(
                "{secret} {} {:?}",
                self.app.glance(Store::history_stamp)?,
                self.links.shared
            ),
        })
    }

    /// Runs `read` on one snapshot of the database.
    pub fn read<T>(&self, read: impl FnOnce(&Store) -> Result<T>) -> Result<T> {
        let store = self.open(Access::Read)?;
        store.in_snapshot(|| read(&store))
    }

    pub fn battle_id(&self) -> Result<BattleId> {
        self.params.id("battle").map(BattleId)
    }

    /// Runs `read` on the battle that the path names, as that same snapshot has it. One that was read before may have fewer fighters.
    pub fn read_battle<T>(&self, read: impl FnOnce(&Store, &Battle) -> Result<T>) -> Result<T> {
        self.read(|store| read(store, &find::by_id(store, self.battle_id()?)?))
    }

    /// The battle that the path names.
    pub fn followed(&self) -> Result<Arc<FollowedBattle>> {
        let (id, stamp) = self
            .battle
            .as_ref()
            .ok_or_else(|| Error::missing("there is no such battle"))?;
        self.follow(*id, stamp)
    }

    /// The tournaments that are shared and under way, the oldest first.
    pub fn on_now(&self) -> Result<Vec<Arc<FollowedBattle>>> {
        const MOST: usize = 32;
        let mut all = Vec::new();
        let unfinished = self.read(|store| find::unfinished(store, None))?;
        for battle in unfinished
            .iter()
            .rev()
            .filter(|battle| battle.kind.check_entries.is_some())
        {
            let stamp = self.app.glance(|store| store.battle_stamp(battle.id))?;
            if let Some(stamp) = stamp
                .filter(|[identity, _]| all.len() < MOST && self.links.shared.contains(identity))
            {
                all.insert(0, self.follow(battle.id, &stamp)?);
            }
        }
        Ok(all)
    }

    /// It is read once for all who ask while it stays the same.
    fn follow(&self, id: BattleId, stamp: &[String; 2]) -> Result<Arc<FollowedBattle>> {
        const BYTES_A_MATCH: usize = 200;
        self.app
            .battles
            .get(&id.to_string(), &stamp.concat(), false, || {
                self.read(|store| {
                    let battle = find::by_id(store, id)?;
                    let overview = Overview::read(store, &battle)?;
                    let bytes = overview.as_ref().map_or(0, Overview::match_count) * BYTES_A_MATCH;
                    Ok((FollowedBattle { battle, overview }, bytes))
                })
            })
    }

    pub fn tell(&self, sentence: String) {
        self.told.borrow_mut().push(sentence);
    }
}

impl FollowedBattle {
    pub fn tournament(&self) -> Result<&Overview> {
        self.overview
            .as_ref()
            .ok_or_else(|| Error::missing("only a tournament has that page"))
    }
}

impl FrontEnd for Visit {
    fn open(&self, access: Access) -> Result<Store> {
        self.app.open(access)
    }

    fn note(&self, note: Message) {
        self.told.borrow_mut().extend(wording::advice(&note));
    }

    fn warn(&self, warning: &Error) {
        self.tell(wording::sentences(warning).join(" "));
    }

    /// The question comes back as a refusal, with a form that sends the request again and agrees to those very words.
    fn confirm(&self, question: Error) -> Result<()> {
        if self.battle.is_none() {
            return Err(question.hint("that is more than a page may start; the command line can"));
        }
        let words = wording::sentences(&question).join("\n");
        let answer = format!("{:08x}", crc32fast::hash(words.as_bytes()));
        if self.form.all("agreed").contains(answer.as_str()) {
            return Ok(());
        }
        self.questions.borrow_mut().push(answer);
        Err(question.because(Reason::Conflict))
    }
}
