"""The default stop list: function words only.

Negations (不, 没有, not) carry sentiment, and words such as `interest` or `us` can name a class,
so they stay.
"""

_CHINESE = """
的 地 得 之 了 着 过 所 等 等等 们 吗 呢 吧 啊 呀 啦 嘛 哦 么 罢了 而已 似的 的话
我 你 您 他 她 它 我们 你们 他们 她们 它们 咱 咱们 自己 大家 彼此
其 其中 其他 其它 其余 该 此 本 某 各 每
这 那 这个 那个 这些 那些 这里 那里 这儿 那儿 这样 那样 这么 那么
这种 那种 这次 这是 如此 一个 一些 一种 个 些
谁 什么 哪 哪个 哪些 哪里 怎么 怎样 怎么样 如何 为什么 为何 任何 所有 有的 有些
在 于 从 自 自从 向 往 朝 到 至 对 对于 关于 至于 把 将 被 让 给 为 为了
由 由于 以 按 按照 依照 根据 据 通过 比 除 除了 随着 当
和 与 及 以及 跟 同 或 或者 或是 还是 而 而且 且 并 并且 但 但是 可是 然而 不过 却 虽 虽然 尽管 即使 即便
如 如果 若 假如 要是 只要 只有 无论 不论 不管
不仅 不但 因 因为 所以 因此 因而 于是 从而 然后 此外 另外 否则 既 既然 则 即 以便 甚至
是 就是 也是 都是 有 还有 也 都 就 才 又 再 还 便 已 已经 曾 曾经 正在 将要 很 更 最 会 能 能够 可 可以 要
上 下 中 里 内 时 后 前 之后 之前 之间 之中 以来 来说 而言
"""

_ENGLISH = """
a an the this that these those some any each every either both such another other
i me my mine myself we our ours ourselves you your yours yourself yourselves he him his himself
she her hers herself it its itself they them their theirs themselves
who whom whose which what when where why how there here
am is are was were be been being do does did doing have has had having
will would shall should can could might must
i'm i've i'd i'll you're you've you'd you'll we're we've we'd we'll they're they've they'd they'll
he'd he'll she'd she'll it'll
of in on at by for from to into onto with within about as than through during between among upon
over under after before since until toward towards via
and or but if so because although though while whereas unless whether then also too very just
"""

DEFAULT_STOP_WORDS = tuple(sorted({*_CHINESE.split(), *_ENGLISH.split()}))
