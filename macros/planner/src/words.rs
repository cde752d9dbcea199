//! Every word list that a guess rests on.
//!
//! Entries are lower case and have no underscores. A table is matched against one word of a name,
//! or against all its words run together, as its comment says.

use std::collections::HashMap;
use std::ops::Deref;
use std::sync::OnceLock;

use heck::ToSnakeCase;

/// A list of words, in order of preference.
pub(crate) struct Table(&'static str, OnceLock<HashMap<&'static str, usize>>);

impl Table {
    pub fn entries(&self) -> impl Iterator<Item = &'static str> + use<> {
        self.0.split_ascii_whitespace()
    }

    pub fn position(&self, word: &str) -> Option<usize> {
        self.1.get_or_init(|| self.entries().zip(0..).collect()).get(word).copied()
    }

    pub fn has(&self, word: &str) -> bool {
        self.position(word).is_some()
    }
}

/// A GraphQL name, which is split into words when first asked.
#[derive(Clone, Debug, Default)]
pub(crate) struct Name {
    text: String,
    split: OnceLock<(Vec<String>, String)>,
}

impl Name {
    pub fn new(text: impl Into<String>) -> Self {
        Self { text: text.into(), split: OnceLock::new() }
    }

    fn split(&self) -> &(Vec<String>, String) {
        self.split.get_or_init(|| {
            let words: Vec<String> = self.text.to_snake_case().split('_').map(Into::into).collect();
            let joined = words.concat();
            (words, joined)
        })
    }

    /// In lower case, and never empty.
    pub fn words(&self) -> &[String] {
        &self.split().0
    }

    /// The words run together.
    pub fn joined(&self) -> &str {
        &self.split().1
    }

    pub fn first(&self) -> &str {
        &self.words()[0]
    }

    pub fn last(&self) -> &str {
        self.words().last().map_or("", String::as_str)
    }

    /// Whether the whole name is in the table.
    pub fn is(&self, table: &Table) -> bool {
        table.has(self.joined())
    }

    /// Whether any one word is in the table.
    pub fn mentions(&self, table: &Table) -> bool {
        self.words().iter().any(|word| table.has(word))
    }

    /// Whether the last word, or the last two run together, are in the table.
    pub fn ends_in(&self, table: &Table) -> bool {
        let words = self.words();
        table.has(self.last()) || (words.len() > 1 && table.has(&words[words.len() - 2..].concat()))
    }

    pub fn has_word(&self, word: &str) -> bool {
        self.words().iter().any(|own| own == word)
    }

    pub fn as_str(&self) -> &str {
        &self.text
    }
}

impl Deref for Name {
    type Target = str;

    fn deref(&self) -> &str {
        &self.text
    }
}

impl std::fmt::Display for Name {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str(&self.text)
    }
}

macro_rules! tables {
    ($($(#[$doc:meta])* $name:ident = $words:literal;)*) => {
        $($(#[$doc])* pub(crate) static $name: Table = Table($words, OnceLock::new());)*
    };
}

tables! {
    /// Verbs that write, and are seldom anything else.
    WRITING_VERBS = "abort accept acknowledge activate add append apply approve assign attach
        authenticate ban cancel clear confirm create deactivate decline decrement delete dequeue
        destroy detach disable disconnect dismiss edit enable enqueue erase evict execute flush
        increment initialize insert invalidate kill login logout modify mutate optimize overwrite
        prune publish purge put reactivate rebuild regenerate reindex reject reload remove rename
        reopen reorder replace resend reset restart restore revert revoke rotate save send set
        shutdown signin signout signup submit suspend terminate toggle truncate unarchive unassign
        unban unblock undelete unfollow uninstall unlink unlock unmark unpin unpublish unregister
        unset unsubscribe unsuspend update upsert wipe";
    /// Verbs that write, and also open the names of plain data (`exportFile`, `syncStatus`).
    NOUN_VERBS = "archive change claim clean cleanup clone close complete connect copy
        deploy drop expire export finish follow generate grant import install invite join leave
        lock mark merge migrate move mute patch pause pay pin provision reboot refresh refund
        register resume retry rollback run start stop sync transfer trigger upgrade upload vacuum";
    /// Verbs that write only as the whole name of a field that returns a flag or a result.
    BARE_VERBS = "block bump commit flag like link open post push release report resolve share
        star subscribe touch verify vote watch";
    /// A field with one of these as its whole name is never selected.
    DESTROYING_VERBS = "abort cancel clear deactivate delete destroy disable drop erase evict flush
        invalidate kill logout prune purge reboot remove reset restart revoke shutdown signout
        suspend terminate truncate uninstall unpublish unsubscribe wipe";
    /// First words of fields that only read, even in a namespace.
    READING_VERBS = "by can count exists fetch find get has is list lookup search";
    CREATING_VERBS = "add create insert";
    UPDATING_VERBS = "update";
    DELETING_VERBS = "delete remove";
    /// Writing verbs that are nouns after another verb (`createRuleSet`).
    TRAILING_NOUNS = "ban login set signup";
    /// Writing verbs that are often nouns before another word (`loginHistory`).
    LEADING_NOUNS = "ban login logout signin signup";
    /// Words that join two verbs (`createOrReplace`).
    CONJUNCTIONS = "and or then";
    /// Last words of plain data whose name opens with a verb (`resetAt`).
    DATA_ENDINGS = "allowed at available by config configuration count cursor date details enabled
        history id ids info list log logs options policy preview progress reason required settings
        state stats status summary time timestamp type url";
    /// Words of a lookup (`exportById`).
    LOOKUP_WORDS = "by for of";

    /// Last words of the names of types that report how an action went.
    RESULT_TYPES = "outcome output payload response result";
    /// Last words of the names of namespace types.
    NAMESPACE_ENDINGS = "mut mutation mutations";
    /// Last words of the names of types that group queries.
    QUERY_GROUPS = "queries query";
    /// First words of the names of namespace types.
    NAMESPACE_OPENINGS = "mutable";
    /// Whole names of the fields with which a payload reports how it went.
    OUTCOME_FIELDS = "clientmutationid error errors message ok success usererrors";
    /// Last words of the payload fields that hold what went wrong.
    ERROR_FIELDS = "error errors problems warnings";
    /// Root fields of Apollo Federation, as they are spelled.
    FEDERATION_FIELDS = "_entities _service";

    /// Input words that let a create destroy something.
    OVERWRITING_INPUTS = "conflict delete overwrite replace upsert";
    /// Whole names of inputs that do the same.
    DELETING_INPUTS = "deletions removals";
    /// Words with which the documentation of a create says the same.
    OVERWRITING_PROSE = "overwrite overwrites overwritten replace replaced replaces upsert upserts";
    /// Words that open the documentation of a query that writes.
    WRITING_PROSE = "cancels creates deletes removes resets revokes sends triggers updates";
    /// Input words that make an update do more each time.
    ACCUMULATING_INPUTS = "add added append create dec decrement delta divide inc increment insert
        multiply prepend push";
    /// Last words of the inputs that name a write's target.
    KEY_ENDINGS = "id ids key keys pk pkcolumns slug uid uuid";

    /// Endings of the names of secrets.
    SECRET_ENDINGS = "token secret password apikey accesskey privatekey passwordhash tokenhash
        recoverycodes tokens secrets passwords apikeys backupcodes encryptionkey jwt passphrase
        passworddigest passwordsalt recoverycode secrethash secretkey signingkey
        accesscode activationcode authcode authheader authkey authorizationcode authorizationheader
        connectionstring cookie credential credentials customheaders dsn giftcardcode hmackey
        httpheaders invitationcode invitecode masterkey mnemonic otp passcode passwd requestheaders
        resetcode seedphrase sessionkey sharedkey signedurl signedurls streamkey totpuri
        verificationcode webhookurl cvc cvv databaseurl otpseed pwd smtppass";
    /// Last words that only say in which form a secret is kept (`privateKeyPem`).
    SECRET_FORMS = "base64 digest encrypted hash hex pem plain plaintext salt string value";
    /// Whole names of the field that holds the secret in a type named for one (`ApiKey.key`).
    SECRET_HOLDERS = "key plaintext value";
    /// Verbs of the writes that make a secret, when they are named for one.
    MINTING_VERBS = "create generate issue new refresh regenerate renew rotate";
    /// First words of secrets that a write has ended, not made.
    SPENT = "deleted removed revoked";
    /// Words of a filter that tests part of a text, or its order.
    COMPARISONS = "begins between contains endswith ends ge greater gt gte icontains iendswith ilike
        includes iregex istartswith le less like lt lte matches nlike prefix regex regexp similar
        starts startswith suffix";
    /// The other words that such a filter's name may have.
    COMPARISON_FILLERS = "case equal fold has ignore insensitive not or than to with";
    /// Words that make a token a page token.
    PAGE_TOKEN_WORDS = "continuation cursor next page pagination paging prev previous";

    /// Whole names of a record's id.
    ID_FIELDS = "id uuid uid nodeid documentid pk";
    /// Whole names of the fields that tell people which record it is.
    NAME_FIELDS = "identifier namewithowner name title number login username displayname fullname
        label slug key code sku handle email firstname lastname path message";
    /// Whole names of the fields that are kept next when a type must shrink.
    TELLING_FIELDS = "quantity status state url type kind field createdat updatedat description
        body";
    /// Last words of the fields that name something which a record is about (`productName`).
    NAME_ENDINGS = "name sku title";
    /// Last words of the lists that make up a record, or that it is seldom read without.
    KEY_LISTS = "lines items entries variants labels tags assignees";
    /// Last words of the lists that only say what befell a record.
    TRAIL_LISTS = "activities errors events history logs problems warnings";
    /// Whole names of the two parts of a sum of money.
    AMOUNT_FIELDS = "amount centamount";
    CURRENCY_FIELDS = "currency currencycode";

    /// Whole names of a page's list.
    PAGE_ITEMS = "nodes edges items data results records rows entries hits list content docs";
    /// Whole names of the fields that make an object with a list a page.
    PAGE_MARKERS = "continuationtoken count cursor endcursor hasmore hasnext hasnextpage meta
        nextcursor nextpage nextpagetoken nexttoken page pageinfo pagination paginationinfo
        paginatorinfo paging total totalcount totaldocs totalitems totalpages";
    /// Words in the names of page types.
    PAGE_TYPES = "connection page paged paginated paginator";
    /// Whole names of the flag that says that another page exists.
    HAS_MORE = "hasnextpage hasmore hasnext hasmorepages";
    /// Whole names of what a nested page says about the page before it.
    BACKWARD_PAGE_INFO = "haspreviouspage startcursor";
    /// Whole names of page-size arguments.
    PAGE_SIZES = "first last limit take perpage pagesize batchsize itemsperpage maxresults";
    /// Whole names that are page sizes only inside a paging input.
    INNER_PAGE_SIZES = "size";
    /// Words in the name of a paging input, or of its type.
    PAGING_INPUTS = "page pageable pager paginate pagination paging";
    /// Words of the inputs that filter.
    FILTER_INPUTS = "condition filter where";
    /// Whole names of arguments that bundle a field's other arguments.
    ARGUMENT_BUNDLES = "args input opts options params query request";
    /// Whole names of the arguments that ask for another page.
    NEXT_PAGE = "after continuationtoken cursor nexttoken offset page pagenumber pagetoken skip
        start";

    /// Whole names of the member of a comparison that tests for equality.
    EQUALITY_OPERATORS = "eq equals equalto equal exact is";
    /// Whole names of the bounds of a range.
    RANGE_OPERATORS = "gte lte";
    /// Whole names of the fields and relations that rows are most often filtered by.
    COMMON_FILTERS = "state status team assignee project labels owner author user customer issue
        category priority createdat updatedat duedate";
    /// Whole names of the members that hold what a write stores.
    DATA_INPUTS = "patch set";
    /// Last words of the names of custom scalars that are text or a number.
    SIMPLE_SCALARS = "cursor date datetime duration id time timestamp";
    /// Words of the inputs that matter less than filters and data do.
    SECONDARY_INPUTS = "conflict distinct orderby ordering sort sortby sorting";
    /// Endings of the names of input types that sort.
    SORTING_TYPES = "byinput orderby orderinput sort sortinput";
}

/// A page size, and the sibling whose presence makes it the one to fill in.
pub(crate) const PREFERRED_SIZES: &[(&str, &str)] = &[
    ("last", "before"),
    ("limit", "start"),
    ("limit", "offset"),
    ("pagesize", "page"),
    ("perpage", "page"),
];
