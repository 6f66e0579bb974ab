<?xml version="1.0" encoding="utf-8"?>
<feed xmlns="http://www.w3.org/2005/Atom">
  <id>{{ base }}/feed.xml</id>
  <title>wolfmoot: finished games</title>
  <author><name>wolfmoot</name></author>
  <link rel="self" href="{{ base }}/feed.xml"/>
  <link href="{{ base }}/games"/>
  <updated>{{ crate::site::words::timestamp(*updated) }}</updated>
  {%- for game in games %}{% if let Some(outcome) = game.outcome %}
  <entry>
    <id>{{ base }}/g/{{ game.id }}</id>
    <title>{{ outcome.winner.headline() }} on day {{ outcome.days }}</title>
    <link href="{{ base }}/g/{{ game.id }}"/>
    <updated>{{ crate::site::words::timestamp(*outcome.ended_at) }}</updated>
    <summary type="text">{{ outcome }} {{ crate::site::words::cast(outcome) }}</summary>
  </entry>
  {%- endif %}{% endfor %}
</feed>
