# aspectly topics, format 1, checksum 229b60b4a037
# Rename a topic, move terms between lists, or join two lists. Then run
#   aspectly report FOLDER --topics THIS_FILE
# Plurals and other spellings follow their term. Overall and Other are never ranked.

Price: [price]

Battery: [battery]

Delivery: [delivery]

Handle: [handle]

Lid: [lid]

Overall: []

Other: []
