"""Llama's rank files have no chat template. These write what Meta's `ChatFormat` encodes.

Meta's code encodes a header, each text and each tool call separately. `encode_apart` marks those
places for tokcore; to any other renderer it is undefined, and writes nothing.
"""

from string import Template

_TEMPLATE = Template("""\
{{- '<|begin_of_text|>' }}
{%- for message in messages %}
    {%- set role = {'tool': 'ipython', 'developer': 'system'}.get(message.role, message.role) %}
    {{- '<|$opening|>' + role + '<|$closing|>\\n\\n' }}
    {%- if message.content is string %}
        {{- encode_apart }}{{ message.content }}
    {%- else %}
        {%- for part in message.content or [] %}{{ encode_apart }}{{ part.text }}{% endfor %}
    {%- endif %}
    {%- for call in message.tool_calls or [] %}
        {%- set given = {'name': call.function.name, 'parameters': call.function.arguments} %}
        {{- encode_apart }}
        {{- dict(type='function', **given) | tojson(ensure_ascii=true) }}
    {%- endfor %}
    {{- $ending }}
{%- endfor %}
{%- if add_generation_prompt %}{{ '<|$opening|>assistant<|$closing|>\\n\\n' }}{% endif %}""")

LLAMA3_TEMPLATE = _TEMPLATE.substitute(
    opening="start_header_id", closing="end_header_id", ending="'<|eot_id|>'"
)
LLAMA4_TEMPLATE = _TEMPLATE.substitute(
    opening="header_start",
    closing="header_end",
    ending="'<|eom|>' if message.tool_calls or role == 'ipython' else '<|eot|>'",
)
