//! The English words that shape a request or a name, as opposed to those that say what it is about.
//!
//! Entries are lower case, and `_` joins the words of a phrase. They match as written, unstemmed.

use std::collections::HashSet;
use std::sync::OnceLock;

pub(super) struct Table(&'static str, OnceLock<HashSet<&'static str>>);

impl Table {
    pub fn has(&self, word: &str) -> bool {
        self.1.get_or_init(|| self.0.split_ascii_whitespace().collect()).contains(word)
    }
}

macro_rules! tables {
    ($($(#[$doc:meta])* $name:ident = $words:literal;)*) => {
        $($(#[$doc])* pub(super) static $name: Table = Table($words, OnceLock::new());)*
    };
}

tables! {
    /// Words that say nothing of a tool.
    FILLERS = "a able about actually after again ago all almost already also always am an and
        another any anybody anyone anything are aren around as at away back be because been before
        being bit both but by can cannot could currently d did didn do does doesn doing don down
        during each early eight either else ever every everything few five for four from get gets
        give go going good got had has hasn have haven having he her here hers him his how i if in
        instead into is isn it its itself just kindly let lets like ll longer lot m many may maybe
        me might mine moment more much must my myself never nine no not nothing now of off ok on
        once one ones only onto or our ours ourselves out over perhaps please put quite rather re
        really right s see seven shall she should show six so some somebody someone something
        somewhere still straight such t take tell ten than thanks that the their theirs them then
        there these they thing things this those three through to today too two under until up us ve
        very via want wants was wasn we well were what whatever when whenever where wherever whether
        which while whole whom why will with without won would yet you your";
    /// Words of a name that a request need not have.
    NAME_FILLERS = "a all an and as by fetch for from get id ids in mark mutation of on one or pk
        query the to v v1 v2 v3 with";
    /// Words of names that mark a special case, which a request means only if it says so.
    SIDELINES = "admin agent anonymous auth automation challenge config configuration enterprise
        external import integration internal legacy meta migration migrations migrator oauth
        onboarding policy preferences private queued setting settings suggestion suggestions sync
        template token tokenization translate translation type types";
    /// Words that open text to be written or looked for, rather than more of the request.
    QUOTE_OPENINGS = "about called entitled named regarding saying titled";
    /// Fields that only wrap the records of a page.
    WRAPPERS = "data edges items node nodes results";
    /// Words whose ending is part of their meaning: `accounting` is not a form of `account`.
    UNSTEMMED = "accounting activity authority authorization billing booking collection department
        experiment initiative listing marketing meeting organization posting production promotion
        setting training universe";

    /// Words that may stand before the verb of a command.
    PREAMBLES = "actually ahead also and batch bulk d first go going gonna have help hey hi i just
        kindly lets like ll m mass may morning must need needs now ok okay oops please quick quickly
        re s should so then to try trying us wanna want wants we wish would you";
    /// Openings of a command that looks like a question.
    POLITE_OPENINGS = "am_i_able_to any_chance_you_could can_i can_we can_you could_i could_we
        could_you do_you_mind feel_free_to help_me how_can_i how_can_we how_do_i how_do_we
        how_do_you how_to how_would_i is_it_possible_to is_there_a_way_to let_me let_s let_us may_i
        shall_we time_to will_you would_you would_you_mind";
    QUESTION_OPENINGS = "am any anything are did do does has how is was were what whats when where
        which who whom whose why";
    STATEMENT_OPENINGS = "he i it she that the these they this we";
    /// Words that start another clause.
    CLAUSE_OPENINGS = "and but please so then";
    /// A word that opens a clause and stands before one of these is a verb.
    OBJECT_OPENINGS = "a all an another both each every everyone everything her him his it me my
        myself one our some someone the their them these this those us your";
    /// The second half of a phrasal verb, which may come after the object.
    PARTICLES = "again apart aside away back down into off on out over together up";
    /// What follows one of these is the setting of a request more than its subject.
    PREPOSITIONS = "about across after as at before by during for from in into of on onto since
        through to under until via with without";
    AUXILIARIES = "am are aren be been being can cannot could d get gets getting got had has have is
        isn ll m must not re should t ve was wasn were will would";
    SUBJECT_PRONOUNS = "he i she they we you";
    /// Verbs that are seldom nouns, with their irregular forms.
    SELDOM_NOUNS = "accept add affect allow appear apply arrive ask become began begin belong bought
        bring broke broken brought built buy came choose come contain cost create deliver depend
        done drawn exist expire fail fall feel fell find finish fit forgot found gave given goes
        gone grew grown happen hear held include keep kept knew know land leave left live look lost
        made make mean meet need offer owe own paid pay ran read receive require rose said sat saw
        say see seem seen sell send sent show shown sit sold spend spent stand stay suggest take
        taken think told took touch understand use went work write written wrote";
    /// Nouns that end like a verb.
    GERUND_NOUNS = "branding formatting heading landing mapping onboarding ordering packaging
        pricing ranking rating reading shipping sorting spelling staging string thing tracking
        warning wording";
    FILE_EXTENSIONS = "c cpp css go h html java js json jsx lock md py rb rs sh sql toml ts tsx txt
        xml yaml yml";
    DOMAIN_ENDINGS = "com dev io net org";
    /// Words that open a remark within a request: "the invitation I sent".
    ASIDE_OPENINGS = "because i if instead since unless until we when whenever which who without";
    /// Words that lead from the object of a command to where it goes or comes from.
    PLACES = "against from in into off on onto out to under";
    /// Words that turn an action into its opposite.
    NEGATIONS = "accidentally any_more anymore by_accident by_mistake do_not don_t had_enough
        no_longer no_more shouldn_t stop tired_of undo";
    FIRST_PERSON = "am_i do_i i_am mine my myself";

    /// Openings of a command not to do something.
    NEGATING_OPENINGS = "do_not don_t never no_longer";
    WISHING_VERBS = "like need needs want wants wish";
    OBJECT_PRONOUNS = "her him it that them these this those";
    /// Words that follow the noun of a phrase.
    TRAILERS = "again available done due first last later left live next open private public ready
        tomorrow yesterday";
    /// Plurals that stand before a noun.
    PLURAL_MODIFIERS = "comics kids news sales series settings sponsors sports";
    /// Words beside the fillers that tell what kind of tool is wanted.
    CUE_WORDS = "accidentally anymore current detail details different everyone exist existing extra
        fresh gone last latest left list mistake multiple new next old other recent same several
        single specific wrong";
    /// Words that ask for one write to many records.
    BATCH_MARKERS = "all at_once batch bulk dozen dozens every fifty forty hundred hundreds
        in_one_go in_one_shot many mass multiple several the_lot these thirty those twelve twenty";
    /// Words of the name of a tool that writes many records.
    BATCH_NAMES = "all batch bulk many multiple";
    /// Words that ask for events as they happen.
    STREAM_MARKERS = "as_it as_soon_as as_they heads_up hear_when hold_on holler keep_an_eye
        keep_watch know_if know_live know_once know_the_moment know_when know_whenever listen
        live_changes live_feed live_stream live_updates me_if me_once me_the_moment me_when
        me_whenever monitor notified_when real_time realtime shout stream tail the_instant
        the_minute the_second wait_for wait_till wait_until watch_for";

    /// The verbs in names that say no more than create, update or delete.
    CREATING_NAMES = "add adds create creates insert inserts new";
    UPDATING_NAMES = "change changes edit edits modify patch set sets update updates upsert";
    DELETING_NAMES = "delete deletes destroy remove removes";
    /// Other verbs in names that are seldom nouns.
    NAME_VERBS = "abort accept activate adjust analyze apply approve archive assign attach calculate
        cancel claim clean clear clone close complete confirm connect convert copy deactivate
        decline dequeue detach disable disconnect dismiss enable enqueue exclude execute follow
        fulfill generate grant initialize install invite join leave link lock login logout manage
        mark merge minimize move pin process promote publish reassign refresh register reject rename
        reopen reorder replace reprioritize rerequest resend reset resolve respond restore retire
        retry revert revoke rotate scan send share shift snooze start submit subscribe suspend
        transfer translate trigger verify visit";
    /// Verbs that reverse a write, beside those that open with `un`.
    REVERSING_VERBS = "dequeue reactivate recover reinstate reopen restore revert revive";
    /// Words of the name of a write that puts a thing into another or takes it out.
    LINKING_NAMES = "add assign attach detach from link member membership relation remove to
        unassign unlink";
    /// Words of the name of a tool about the caller.
    PERSONAL_NAMES = "account current me my self viewer";
    /// Words that open the description of a tool that few should call.
    DISCOURAGEMENTS = "alpha deprecated experimental internal legacy";

    READING_VERBS = "blame bring_up browse calculate catch_me check check_on compare count describe
        dig_out dig_through dig_up display download dump enumerate estimate explain explore fetch
        figure_out filter find find_out gather get get_me give_me go_through grab hunt_down inspect
        know lay_out learn list listen load locate look look_at look_for look_into look_through
        look_up lookup make_sense open_up peek preview print pull pull_together pull_up query read
        remind_me retrieve run_through search see show summarise summarize tell_me tell_us
        track_down trawl view wait_for wait_until walk_me work_out";
    CREATING_VERBS = "add add_to announce append ask attach author begin book break_out bring_in
        build compile compose craft create cut define draft draw_up enroll enter establish file
        fill_out form found generate hire include initialize insert introduce invent invite issue
        jot jot_down key_in kick_off launch leave line_up log make new note offer onboard open
        pencil_in place plan pop post prepare propose provision publish put put_together put_up
        raise record register report save say schedule send set_up setup sign_up slap spin_up start
        start_up stock store submit suggest tack tell upload whip_up write write_down write_up";
    UPDATING_VERBS = "adjust alter amend assign bring bring_forward bump change configure correct
        customise customize decrease deepen delay double downgrade edit extend fix force halve hide
        increase lengthen limit lower mark modify move narrow overwrite patch point postpone punt
        push_back rearrange reassign rebrand reclassify recolor recolour rectify redirect redo
        reduce refill refresh relabel rename renumber rephrase replace reprice reprioritize
        reschedule resize restrict retarget retitle revise reword rewrite set shorten slide slip
        swap switch tighten toggle transition turn_off turn_on tweak update upgrade widen";
    DELETING_VERBS = "abolish annul axe bin bin_off chuck clean_out clean_up clear clear_out
        close_down cull cut_out decommission delete delist destroy detach disband discard
        discontinue dispose dissolve ditch do_away drop dump eliminate empty erase evict expel
        expunge flush forget get_rid junk kick kick_out kill lift lose nuke obliterate peel peel_off
        prune purge remove retract revoke scrap scrub sever shred strike strike_off strip take_away
        take_back take_down take_off take_out tear_down throw_away throw_out toss trash uninstall
        untie weed_out wipe withdraw yank zap";
    /// Verbs that end something, which an API may do by deleting it.
    ENDING_VERBS = "abandon abort archive call_off cancel clear close deactivate decline detach
        disable disconnect dismiss end log_off log_out quit reject reset retire revoke sign_out stop
        suspend switch_off terminate turn_off";
    /// Verbs that ask for a write, or else for events.
    FOLLOWING_VERBS = "follow subscribe watch";
    /// Verbs that put a thing into another or take it out.
    PLACING_VERBS = "add drop file include insert kick peel pop pull put remove slap slot stick
        strike tack take throw yank";
    /// Verbs of commands that are in no other table.
    OTHER_VERBS = "bookmark boost bundle choose credit cut debit deduct enforce force gift grant
        group hold import insure jot knock lend lift like mention nominate pause pay pick promote
        protect rate react recolor remember require reuse reward rewind select sell share skip sort
        spend split tighten trim unhide";
    /// Verbs that as often open a phrase as nouns.
    NOUN_VERBS = "address audit back bill block book bookmark charge credit cycle discount draft
        email export file flag fund gift group issue limit link log mail note offer open order pack
        plan point post purchase push rank record refund release report request return schedule star
        store support test track vote";
    /// Verbs of commands that may create or update.
    VAGUE_VERBS = "apply give have keep let make put raise record save set take turn use";
}

/// Whether the verb may mean no more than read, create, update or delete.
pub(super) fn is_everyday_verb(verb: &str) -> bool {
    let tables = [&READING_VERBS, &CREATING_VERBS, &UPDATING_VERBS, &DELETING_VERBS, &VAGUE_VERBS];
    tables.iter().any(|table| table.has(verb))
}

/// Whether the verb means no more than that.
pub(super) fn is_plain_verb(verb: &str) -> bool {
    is_plain_name(verb)
        || VAGUE_VERBS.has(verb)
        || FILLERS.has(verb)
        || ["list", "mark"].contains(&verb)
}

/// Whether a word of a name says no more than create, update or delete.
pub(super) fn is_plain_name(word: &str) -> bool {
    [&CREATING_NAMES, &UPDATING_NAMES, &DELETING_NAMES].iter().any(|table| table.has(word))
}

pub(super) fn is_undoing(verb: &str) -> bool {
    let is_prefixed =
        verb.starts_with("un") && !verb.starts_with("uni") && !verb.starts_with("under");
    is_prefixed && !["unread", "until", "unless"].contains(&verb) || REVERSING_VERBS.has(verb)
}

/// Forms that no stemmer finds, each with its plain form.
pub(super) const IRREGULAR_FORMS: &str = "activities:activity analyses:analysis began:begin
    bought:buy broke:break broken:break built:build cancellation:cancel cancelled:cancel
    catalogue:catalog centre:center children:child chose:choose chosen:choose colour:color
    creation:create criteria:criterion deletion:delete delivery:deliver favourite:favorite
    forgot:forget forgotten:forget fulfil:fulfill fulfilment:fulfill gave:give given:give held:hold
    hid:hide hidden:hide indices:index kept:keep licence:license lost:lose made:make menus:menu
    organisation:organization paid:pay people:person ran:run sent:send shelves:shelf skus:sku
    sold:sell spent:spend statuses:status taken:take took:take written:write wrote:write";

/// Verbs that `un` does not undo, each with the one that does.
pub(super) const OPPOSITES: &str = "accept:decline activate:deactivate approve:reject attach:detach
    close:reopen connect:disconnect delete:restore enable:disable enqueue:dequeue grant:revoke
    join:leave";
