//! Cuts Chinese into the terms that the rules read, by the longest match.

use crate::game::{Role, Seat, Seats};
use std::collections::HashMap;
use std::ops::Range;
use std::sync::LazyLock;

/// A class of terms, named after what a typical member means.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Term {
    Player(Seats),
    I,
    Myself,
    We,
    /// He, she or you: whoever was named last.
    Them,
    Someone,
    Is,
    Not,
    RoleName(Role),
    Good,
    /// 查杀 (`true`) and 金水: a check's result in one word.
    Verdict(bool),
    /// 银水: whom the witch saved.
    SavedPlayer,
    Checked,
    Saved,
    Poisoned,
    Kill,
    Vote,
    Out,
    Suspect,
    Trust,
    Shady,
    Honest,
    Says,
    Think,
    Maybe,
    Explain,
    Will,
    Past,
    Give,
    By,
    Of,
    As,
    And,
    /// What follows in the clause is not asserted.
    Whether,
    If,
    But,
    Comma,
    FullStop,
    QuestionMark,
    Filler,
    Other,
}

use Term::*;

/// The terms of each class. The longest term wins, so listing one under `Other` or `Filler` stops
/// its characters from being read singly.
const ENTRIES: &[(Term, &str)] = &[
    (I, "我 本人"),
    (Myself, "自己 我自己"),
    (We, "我们 咱们 大家 各位 好人们 所有人"),
    (Them, "他 她 你 此人"),
    (Someone, "有人 谁 别人 他们 你们 其他 其他人"),
    (Is, "是 为 系 身份是 身份为 底牌是 结果是 结果为 拿的是 = 显示"),
    (Not, "不 没 没有 别 不要 并非 未 不能 不会 不该 不应该 不想 无法 不可能"),
    (RoleName(Role::Werewolf), "狼 狼人 铁狼 坏人 狼队友 悍跳狼 狼同伴 狼人阵营"),
    (RoleName(Role::Seer), "预言家 先知 真预"),
    (RoleName(Role::Witch), "女巫"),
    (RoleName(Role::Doctor), "医生 守卫"),
    (RoleName(Role::Hunter), "猎人"),
    (RoleName(Role::Medium), "灵媒 灵媒师 通灵师"),
    (RoleName(Role::Possessed), "狂人"),
    (RoleName(Role::Villager), "村民 平民 民"),
    (Good, "好人 好人阵营 清白 无辜"),
    (Verdict(true), "查杀"),
    (Verdict(false), "金水"),
    (SavedPlayer, "银水"),
    (Checked, "验 查 查验 验出 查出 查看 检查 验人 摸了"),
    (Saved, "救 救下 救活 救起 解救 守了 守护 解药给"),
    (Poisoned, "毒 毒死 毒杀 毒掉 毒药给"),
    (Kill, "刀 杀 击杀 刀掉 杀掉 刀死"),
    (Vote, "投 投票 票 出 推 投出 票出 推出 归票 放逐 投掉 出掉 票掉 票投 上票 淘汰 处决 投死"),
    (Out, "出局 出去"),
    (Suspect, "怀疑 质疑 踩 不信任"),
    (Trust, "相信 信 信任 支持 站边 保 认可 认下 力挺"),
    (
        Shady,
        "可疑 嫌疑 有问题 不对劲 奇怪 说谎 撒谎 骗人 悍跳 假 冒充 心虚 矛盾 划水 带节奏 狼面 \
         不做好 反常 漏洞 伪装 混淆视听 搅浑水 疑点",
    ),
    (Honest, "可信 没问题 没有问题 靠谱 真诚 做好 可靠 值得信任 值得相信 好人面"),
    (Says, "说 称 自称 声称 跳 起跳 报 表示 宣称 指认 指控 提到"),
    (Think, "觉得 认为 感觉 猜 判断 看来 推测"),
    (Maybe, "可能 也许 或许 大概 大概率 像 疑似 偏 应该是 八成"),
    (Explain, "解释 回答 说说 说明一下 表态 为什么 怎么看"),
    (Will, "会 要 将 想 今晚 明晚 准备 打算 建议 希望 应该 必须 可以 请 让 决定 倾向 倾向于 该"),
    (Past, "昨天 之前 上一轮 上轮 刚才 投了 投过 投给了"),
    (Give, "给 发 对 向"),
    (By, "被 接 吃"),
    (Of, "的"),
    (As, "作为 身为"),
    (And, "和 与 、 跟 及 以及 或 或者 还有"),
    (Whether, "是否 是不是 不确定 不知道 不一定 未必 不排除 不代表 难道 以为 无法确定 不能确定"),
    (If, "如果 假如 要是 若 万一 即使 就算 假设 除非 否则 不然 要么 一旦"),
    (But, "但 但是 不过 可是 然而 所以 因此 因为 而"),
    (Comma, "， , ： : （ ） ( ) —"),
    (FullStop, "。 . ！ ! ； ; … \n"),
    (QuestionMark, "？ ? 吗"),
    (
        Filler,
        "了 过 就 才 也 都 还 又 再 先 很 太 最 更 真 真的 真正的 确实 肯定 一定 绝对 其实 非常 比较 有点 \
         有些 十分 个 一个 一名 一张 一匹 一只 那 这 牌 位 玩家 这里 这边 唯一 唯一的 全场 场上 普通 \
         普通的 只 身份 结果 昨晚 昨夜 昨天晚上 昨天夜里 夜里 晚上 首夜 第一晚 第一夜 第二晚 第二夜 \
         第三晚 前晚 今天 现在 目前 暂时 这轮 本轮 这一轮 一起 集中 直接 坚决 全票 把 用 使用 解药 \
         毒药 已经 发现 确认 确定 证实 不得不 啊 呀 吧 哦 一票 个人 跟我 跟着我 和我 重点 依然 仍然 完全 * 【 】",
    ),
    (
        Other,
        "发言 指出 看出 跳出 给出 找出 提出 说出 得出 做出 站出 出来 出现 信息 保护 保持 保留 保证 \
         经验 验证 调查 不错 不同 不仅 不管 特别 分别 区别 行为 成为 票型 平票 弃票 推理 需要 重要 \
         主要 只要 机会 想法 对跳 针对 对于 来说 说明 说法 小心 关系 自刀 被刀 被杀 假装",
    ),
];
const LONGEST_ENTRY: usize = 4;

static TERMS: LazyLock<HashMap<&str, Term>> = LazyLock::new(|| {
    let each =
        |&(term, entries): &(Term, &'static str)| entries.split(' ').map(move |it| (it, term));
    ENTRIES.iter().flat_map(each).collect()
});

/// Cuts `text` into terms. The speaker's own name reads as `I`, and quoted words are left out.
pub fn read(text: &str, names: &[(Range<usize>, Seat)], speaker: Seat) -> Vec<Term> {
    let (mut terms, mut at) = (Vec::new(), 0);
    let next = |at: usize| match names.get(names.partition_point(|name| name.0.start < at)) {
        Some((name, seat)) if name.start == at => Some((Player(Seats::only(*seat)), name.len())),
        _ => term_at(&text[at..]),
    };
    while let Some((term, length)) = next(at) {
        at += length;
        let is_own_name = term == Player(Seats::only(speaker));
        match (terms.as_mut_slice(), term) {
            (_, Filler) | ([.., Other], Other) | ([.., I], I) => {}
            ([.., I] | [.., I, Is], _) if is_own_name => {}
            _ if is_own_name => terms.push(I),
            // `我是3号，预言家`.
            ([.., I, Is, Comma], RoleName(_)) | ([.., Good], RoleName(_)) => {
                terms.pop();
                terms.push(term);
            }
            ([.., Player(seats), And], Player(more)) => {
                *seats = seats.or(more);
                terms.pop();
            }
            _ => terms.push(term),
        }
    }
    terms
}

/// Returns the term that opens `text`, and its length in bytes.
fn term_at(text: &str) -> Option<(Term, usize)> {
    let first = text.chars().next()?;
    if let Some(end) = matches!(first, '“' | '「').then(|| text.find(['”', '」'])).flatten() {
        return Some((Other, end));
    }
    let ends = text.char_indices().take(LONGEST_ENTRY).map(|(at, c)| at + c.len_utf8());
    let longest = ends.filter_map(|end| Some((*TERMS.get(&text[..end])?, end))).last();
    Some(longest.unwrap_or((if first == ' ' { Filler } else { Other }, first.len_utf8())))
}
