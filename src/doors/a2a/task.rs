//! A page of the text door as an A2A task, in either version's form.

use serde_json::{Value, json};

const HOW_TO_GO_ON: &str =
    "\nHere a link is a message: send one of the indented lines, with the same contextId.\n";
const HOW_TO_GO_ON_WITHOUT_IDS: &str =
    "\nHere a link is a message: send one of the indented lines whole, with the token first.\n";

#[derive(Clone, Copy)]
pub enum Version {
    V0_3,
    V1,
}

pub struct Task {
    id: String,
    /// `None` until the client has a token or a context of its own.
    context: Option<String>,
    page: String,
    needs_input: bool,
    how_to_go_on: &'static str,
}

pub fn new_id() -> String {
    format!("{:032x}", rand::random::<u128>())
}

impl Task {
    pub fn of_page(id: String, context: Option<String>, page: String) -> Self {
        // Players cannot forge this marker, because their speech is defused.
        let needs_input = page.contains("ACTION REQUIRED");
        Self { id, context, page, needs_input, how_to_go_on: HOW_TO_GO_ON }
    }

    /// Words the task for a client that starts a new session with each message. Such a client
    /// cannot resume a task, and hides the page of one that asks for input.
    pub fn without_ids(self, token: &str) -> Self {
        let page = self.page.replace("\n  ", &format!("\n  {token} "));
        Self { page, needs_input: false, how_to_go_on: HOW_TO_GO_ON_WITHOUT_IDS, ..self }
    }

    /// The page is the status message. A completed task has it as an artifact too, since clients
    /// look there for a result.
    pub fn on_the_wire(self, version: Version) -> Value {
        let Self { id, context, page, needs_input, how_to_go_on } = self;
        let text = if page.contains("\n  ") { page + how_to_go_on } else { page };
        let mut task = match version {
            Version::V0_3 => json!({"kind": "task", "id": id, "status": {
                "state": if needs_input { "input-required" } else { "completed" },
                "message": {"kind": "message", "role": "agent", "messageId": new_id(), "taskId": id, "parts": [{"kind": "text", "text": text}]},
            }}),
            Version::V1 => json!({"id": id, "status": {
                "state": if needs_input { "TASK_STATE_INPUT_REQUIRED" } else { "TASK_STATE_COMPLETED" },
                "message": {"role": "ROLE_AGENT", "messageId": new_id(), "taskId": id, "parts": [{"text": text}]},
            }}),
        };
        // A client may hold on to the first context that it gets, and then refuse the token as
        // another. So none is made up unless the version requires one.
        if let Some(context) = context.or_else(|| matches!(version, Version::V0_3).then(new_id)) {
            task["status"]["message"]["contextId"] = context.as_str().into();
            task["contextId"] = context.into();
        }
        if !needs_input {
            let parts = &task["status"]["message"]["parts"];
            task["artifacts"] = json!([{"artifactId": new_id(), "parts": parts}]);
        }
        task
    }
}
