import type { Wordings } from './wordings.ts';

/** Why a turn failed, and what it says on its way. */
export const FAILURES: Wordings = {
  'Provider {id} refused the API key': '服务商 {id} 拒绝了 API 密钥',
  'An admin must give it a valid one': '需要管理员提供有效的密钥',
  'Provider {id} refused the credentials': '服务商 {id} 拒绝了凭据',
  'An admin must check that they are valid, and may use this model in this region':
    '需要管理员确认凭据有效，且有权在此区域使用该模型',
  'Provider {id} has no credit left for this key': '此密钥在服务商 {id} 的余额已用完',
  'Top the account up, or use another model': '请充值，或改用其他模型',
  'Provider {id} is limiting the rate of requests': '服务商 {id} 正在限制请求频率',
  'Provider {id} is overloaded': '服务商 {id} 负载过高',
  'Provider {id} refused to answer, and may again while that request is in the conversation':
    '服务商 {id} 拒绝回答；只要该请求还在对话中，就可能再次拒绝',
  'Use another model, or reword it in a new session': '请改用其他模型，或在新会话中换个说法',
  'Provider {id} could not be reached, or failed': '无法连接服务商 {id}，或它出了故障',
  'Check its base URL and that it is up': '请检查接口地址，并确认它在运行',
  'Provider {id} rejected the request': '服务商 {id} 拒绝了请求',
  'Check its base URL, its dialect and what it says': '请检查接口地址、接口格式和它返回的信息',
  'Provider {id} does not have this model': '服务商 {id} 没有此模型',
  "Check the model's id": '请检查模型 ID',
  'Provider {id} cannot make this model think': '服务商 {id} 无法让此模型思考',
  'Set no effort, or have an admin mark it with {command}': '请不要设置思考强度，或请管理员用 {command} 标记它',
  'Provider {id} refuses tools for this model': '服务商 {id} 不允许此模型使用工具',
  'An admin can give the model textMode': [
    '管理员可以为该模型开启文本模式',
    'An admin can have the model write its calls as text',
  ],
  'Provider {id} refuses the reasoning that its model signed earlier': '服务商 {id} 拒绝接受其模型先前签名的推理内容',
  'Use another model, or a new session': '请改用其他模型或新会话',
  "Provider {id} found the conversation too long for the model's window, even when compacted":
    '服务商 {id} 认为对话即使压缩后仍超出模型的上下文窗口',
  'An admin can set the window with {command}': '管理员可以用 {command} 设置窗口大小',
  'Provider {id} sent an answer that cannot be used': '服务商 {id} 返回的回答无法使用',
  'The key of provider {id} was stored under another MUSTER_SECRET_KEY':
    '服务商 {id} 的密钥是用另一个 MUSTER_SECRET_KEY 保存的',
  'Restore that, or enter the key again': '请恢复它，或重新输入密钥',
  'The key of provider {id} is to come from {name}, which is not set where Muster was started':
    '服务商 {id} 的密钥应来自 {name}，但启动 Muster 的环境中没有设置它',
  'The key of provider {id} in {name} is not plain ASCII': '{name} 中服务商 {id} 的密钥不是纯 ASCII',
  'There is no longer a model {model}': '模型 {model} 已不存在',
  'The provider or a budget had no room within {n} s': '服务商或预算在 {n} 秒内没有余量',
  '{~budget} is used up: {~spent}': '{budget}已用完：{spent}',
  "{~budget} has too little left for the next call: {~spent}, and| the call's input and a short answer could cost {needed}":
    '{budget}的余额不足以进行下一次调用：{spent}，而该调用的输入加一个简短回答可能花费 {needed}',
  '{~budget} will soon have too little left: {~spent}, and a recent call needed room for {needed}':
    '{budget}的余额即将不足：{spent}，而最近一次调用需要预留 {needed}',
  '{~budget} is over 80% used: {~spent}': '{budget}已用去 80% 以上：{spent}',
  '{~budget} refuses {model}, whose cost is unknown': '{budget}不允许使用费用未知的 {model}',
  'Give the model prices, or let the budget allow unpriced models': '请为模型设置价格，或让预算允许未定价的模型',
  'It starts anew at {time} UTC, or whoever set it can raise it': '它将于 {time} UTC 重新开始，设置者也可以提高额度',
  'Whoever set it can raise it': '设置者可以提高额度',
  'Switch following on again to go on': '重新开启跟进即可继续',
  'The worker died during {n} model calls in a row': '工作进程连续 {n} 次在调用模型时崩溃',
  "See the agent-worker's log": '请查看 agent-worker 的日志',
  'One worker after another died or failed on this session, so its turns were given up':
    '工作进程接连在此会话上崩溃或失败，因此已放弃其各轮对话',
  "The agent-workers' logs say more": '详情见 agent-worker 的日志',
  'Twice the summary was refused, unfinished or no shorter, so the conversation is as it was':
    '摘要两次被拒绝、未完成或没有变短，因此对话保持原样',
  'Its tool {tool} does not exist in this workspace now': '它的工具 {tool} 现在不在此工作区中',
  'Its tool {tool} is no longer enabled in this workspace': '它的工具 {tool} 在此工作区中已停用',
  'Its tool {tool} could not be called': '无法调用它的工具 {tool}',
  'The machine that had the files was lost, so they are back as they were last stored':
    '存放文件的机器已丢失，文件已回到上次保存时的状态',
  'Finished turns lost nothing': '已完成的轮次没有任何丢失',
  'What these calls of this turn changed may be gone: {calls}': '本轮中这些调用所做的更改可能已丢失：{calls}',
  'The turn ends once its files are stored': '文件保存后本轮才会结束',
  'The plan cannot be used': '该计划无法使用',
  'No run of the experiment completed': '实验没有一次运行完成',
  'The server of {model} refuses tools, so the model is asked to write its calls in its reply':
    '{model} 的服务器不接受工具，因此改让模型在回复中写出调用',
  '{model} has no tools of its own, so it is asked to write its calls in its reply':
    '{model} 不支持工具，因此改让它在回复中写出调用',
  '{model} no longer takes back its earlier reasoning, so the conversation goes on without that':
    '{model} 不再接受它先前的推理内容，对话将不带这些内容继续',
};
