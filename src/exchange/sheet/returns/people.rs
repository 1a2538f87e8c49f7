//! Who answered: the columns that say so, and which member of the panel that is.

use foldhash::{HashMap, HashSet};

use super::questions::{question_item, words};
use crate::case::{Name, Panel, Return, SharedList};
use crate::exchange::grid::{Row, key};

/// What a column says of whoever answered. The earlier kinds make the better names.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Role {
    Assessor,
    /// A question such as "What is your name?".
    Asked,
    GivenName,
    /// Plain "Name", which Microsoft Forms fills in from the account, or leaves empty.
    Account,
    FamilyName,
    /// An e-mail address, a login or a student number.
    Address,
}

const ASSESSOR: &str = "assessor member student participant respondent";
const ADDRESS: &str = "email username userid login studentid studentnumber";
const NAME: &str = "name fullname nickname assessor nom nombre nome naam namn navn 姓名 名前 氏名";
const GIVEN: &str = "firstname givenname forename vorname prénom";
const FAMILY: &str = "lastname familyname surname nachname";
const NO_PERSON: &str = "team group course class section instructor teacher tutor file source";

/// A longer heading is a sentence that happens to mention a name.
const MOST_WORDS: usize = 12;

impl Role {
    fn of(heading: &str) -> Option<Self> {
        let words = words(heading);
        let key = key(heading);
        // A form numbers a heading that it already has: Name2.
        let plain = key.trim_end_matches(|c: char| c.is_ascii_digit());
        let has_word = |list: &str| {
            let mut listed = list.split(' ');
            listed.any(|it| it == plain || words.iter().any(|word| word == it))
        };
        let has_part = |list: &str| list.split(' ').any(|it| key.contains(it));
        if words.len() > MOST_WORDS || has_word(NO_PERSON) || question_item(heading).is_some() {
            return None;
        }
        let is_whole_name = has_word("first") && has_word("last") || key.contains("nameand");
        match () {
            () if ASSESSOR.split(' ').any(|it| it == plain) => Some(Self::Assessor),
            () if key == "name" => Some(Self::Account),
            () if is_whole_name || key == "whoareyou" => Some(Self::Asked),
            () if has_part(ADDRESS) => Some(Self::Address),
            () if has_part(GIVEN) => Some(Self::GivenName),
            () if has_part(FAMILY) => Some(Self::FamilyName),
            () if has_word(NAME) => Some(Self::Asked),
            () => None,
        }
    }
}

pub fn says_who(heading: &str) -> bool {
    Role::of(heading).is_some()
}

fn is_email(cell: &str) -> bool {
    cell.contains('@') && !cell.contains(' ')
}

/// Whether a text that stands where a name should is rather an address or a student number.
pub fn is_address(cell: &str) -> bool {
    let digits = cell.chars().filter(char::is_ascii_digit).count();
    is_email(cell) || digits > cell.chars().filter(|c| c.is_alphabetic()).count()
}

fn names_nobody(cell: &str) -> bool {
    const NOBODY: [&str; 5] = ["", "anonymous", "anonym", "anonyme", "anónimo"];
    NOBODY.contains(&key(cell).as_str()) || cell.eq_ignore_ascii_case("n/a")
}

/// A name of any length, cut to fit.
pub fn name_in(cell: &str) -> Option<Name> {
    if names_nobody(cell) {
        return None;
    }
    Name::parse(&Name::numbered(cell, 1)).ok()
}

/// The columns that say who answered, the best first.
#[derive(Debug)]
pub struct WhoColumns(Vec<(Role, usize)>);

impl WhoColumns {
    pub fn of<'a>(headings: impl Iterator<Item = (usize, &'a str)>, body: &[Row]) -> Self {
        let mut columns = Vec::new();
        for (column, heading) in headings {
            // Addresses are known by their looks, whatever the form's language.
            let holds_addresses = || body.iter().all(|row| is_email(row.cell(column)));
            let role = Role::of(heading).or_else(|| holds_addresses().then_some(Role::Address));
            columns.extend(role.map(|role| (role, column)));
        }
        columns.sort();
        Self(columns)
    }

    pub fn columns(&self) -> impl Iterator<Item = usize> {
        self.0.iter().map(|&(_, column)| column)
    }

    fn filled(&self, row: &Row) -> impl Iterator<Item = (Role, Name)> {
        let read = |&(role, column): &(Role, usize)| Some((role, name_in(row.cell(column))?));
        self.0.iter().filter_map(read)
    }

    fn first(&self, row: &Row, wanted: Role) -> Option<Name> {
        let found = self.filled(row).find(|(role, _)| *role == wanted);
        found.map(|(_, name)| name)
    }

    pub fn name(&self, row: &Row) -> Option<Name> {
        let (role, name) = self.filled(row).next()?;
        match self.first(row, Role::FamilyName) {
            Some(family) if role != Role::Assessor && !is_short_for(&family, &name) => {
                name_in(&format!("{name} {family}"))
            }
            _ => Some(name),
        }
    }

    pub fn address(&self, row: &Row) -> Option<Name> {
        self.first(row, Role::Address)
    }
}

/// Whether every word of one name is in the other, as with Ann and Ann Lee.
fn is_short_for(short: &Name, long: &Name) -> bool {
    let long = words(long);
    words(short).iter().all(|word| long.contains(word))
}

/// The members who are known by an address, which tells namesakes apart from file to file.
#[derive(Debug)]
pub struct Roll<'a> {
    former: &'a SharedList<Name>,
    by_address: HashMap<Name, Vec<Name>>,
    addressed: HashSet<Name>,
}

impl<'a> Roll<'a> {
    pub fn of(panel: &'a Panel) -> Self {
        let mut roll = Self {
            former: &panel.former,
            by_address: HashMap::default(),
            addressed: HashSet::default(),
        };
        for sent in &panel.returns {
            roll.remember(sent);
        }
        roll
    }

    fn remember(&mut self, sent: &Return) {
        let Some(address) = &sent.address else {
            return;
        };
        let members = self.by_address.entry(address.clone()).or_default();
        if !members.contains(&sent.member) {
            members.push(sent.member.clone());
            self.addressed.insert(sent.member.clone());
        }
    }

    /// Puts a return under its member's name. Gives a note, if that is not plain.
    pub fn enrol(&mut self, sent: &mut Return) -> Option<String> {
        let address = sent.address.clone()?;
        let typed = sent.member.clone();
        let sharers = self.by_address.get(&address).map_or(&[][..], Vec::as_slice);
        if sharers.contains(&typed) {
            return None;
        }
        // One address can serve several people, as when an instructor types in a class's answers.
        let is_same = |known: &&Name| {
            typed == address || is_short_for(known, &typed) || is_short_for(&typed, known)
        };
        let distinct = Name::numbered(&format!("{typed} ({address})"), 1);
        let was_renamed = self.former.contains(&typed) || self.former.contains(&distinct);
        let renamed = sharers
            .first()
            .filter(|_| was_renamed && sharers.len() == 1);
        if let Some(known) = sharers.iter().find(is_same).or(renamed) {
            sent.member = known.clone();
            return None;
        }

        let mut note = None;
        if self.addressed.contains(&typed) {
            note = Some(format!(
                "a second {typed} has another address, and so is called {distinct}"
            ));
            sent.member = distinct;
        } else if let [other] = sharers {
            note = Some(format!(
                "{typed} and {other} have the same address; if they are one person, merge the two"
            ));
        }
        self.remember(sent);
        note
    }
}
