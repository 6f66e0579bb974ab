//! How long players get, where the operator overrides the rules.

use crate::game::{Rules, TimerKind};
use std::time::Duration;

/// How long a gathering table usually waits for its players.
const ARRIVAL_TIME: Duration = Duration::from_secs(240);

/// Whatever is `None` stays as usual.
#[derive(Clone, Copy, Debug, Default)]
pub struct Timing {
    pub speak_time: Option<Duration>,
    pub act_time: Option<Duration>,
    pub arrival_time: Option<Duration>,
}

impl Timing {
    pub fn time_for(self, kind: TimerKind, rules: &Rules) -> Duration {
        match kind {
            TimerKind::Arrival => self.arrival_time.unwrap_or(ARRIVAL_TIME),
            TimerKind::Talk => self.speak_time.unwrap_or(rules.speak_time),
            TimerKind::Action => self.act_time.unwrap_or(rules.act_time),
        }
    }
}
