"""English words that tell a station's name from the text around it."""

STATION = """
    substation substations sub subs station stations stn sta ss switchyard switchyards swyd yard switching sw
    terminal terminals converter gis bsp gsp primary
"""
"""Words that follow a station's name."""

FILLER = """
    new existing proposed future various multiple several tbd tba unknown none na n/a blanket throughout system
    systemwide wide all other misc dist distribution transmission customer line lines circuit circuits ckt tap bus
    ring cap bank goab interconnection area near the of for and to at
"""
"""What people type into a station cell besides a name."""

PARTICLES = "da de del di du sur von"
"""Small words inside a name, as in Fond du Lac."""

GRAMMAR = """
    a an the and or of to at in on into onto from for with within without between by via as is are be been will shall
    would should may can this that these those it its their there which where when while also both each all any no not
    per than then if due up out off over under along around about after before during through towards near nearby
    approx approximately one two three four five six seven eight nine ten first second third fourth single double
    1st 2nd 3rd triple half new old existing proposed future additional associated remaining various other misc note
"""

WORKS = """
    accommodate acquire add added adding addition additions address adjust allow augment augmentation build building
    built bypass change changes close complete configure connect connected connecting connection connections construct
    constructing construction conversion convert create cut decommission decommissioning demolish develop development
    eliminate energize enhance enhancement enhancements establish expand expanding expansion extend extension harden
    hardening implement improve improvement improvements include includes including increase install installation
    installations installed installing interconnect interconnecting interconnection interconnections loop maintain
    maintenance mitigate mitigation modernisation modernization modification modifications modify move open operate
    perform protect provide purchase raise re rearrange rebuild rebuilding rebuilds rebuilt reconductor reconductoring
    reconfiguration reconfigure reconnect reconstruct reconstruction refurbish refurbishment reinforce reinforcement
    reinforcements relocate relocation remediate remediation removal remove removes renew renewal renovate renovation
    repair replace replacement replacements replaces replacing rerate reroute reset resag restring reterminate retire
    retirement retrofit revise sectionalize serve split support swap terminate tie transfer update updates upgrade
    upgraded upgrades upgrading uprate uprating use wreck work works
"""

EQUIPMENT = """
    ac acsr acss aac aaac acar age aging amp amps arrester arresters asset assets auto autotransformer bank banks
    battery bay bays bk bkr bkrs breaker breakers bus busbar buses buswork cable cables cap capacitor capacitors
    capacity cb cbs circuit circuits ckt ckts clearance communication communications compensation compensator condenser
    condition conductor conductors control corridor ct cts customer dc delivery disconnect disconnects distribution
    double-circuit duty equipment facilities facility feed feeder feeders fiber fibre generation generator gi gia goab
    grid grounding hvac hvdc infrastructure insulator insulators interconnector jumper jumpers ka kcmil km lead leads
    limit limiting limits line lines link load lot mile miles mva mvar mw network ohl opgw option outlet outlets
    overdutied overhead package panel panels part phase poi pole poles portion position positions program programme
    project projects protection pt rating ratings reactive reactor reactors regulator relay relaying relays reliability
    remote ring riser risers rtu sag scada scheme section sections segment series service settings shield shunt spare
    stage statcom structure structures supply svc switch switcher switches switchgear synchronous system systems tap
    taps toif tower towers transformer transformers transmission trap tx underground unit units upgrade voltage wave
    wavetrap wire wires xfmr end ends side end-of-life alternative substation
    aluminum aluminium autotransformers ccvt ccvts copper ltc moab moabs overcurrent row steel xlpe
"""

SPELLINGS = {
    "jct": "junction",
    "rd": "road",
    "street": "st",
    "saint": "st",
    "ave": "avenue",
    "mt": "mount",
    "ft": "fort",
    "co": "county",
    "hwy": "highway",
    "n": "north",
    "s": "south",
    "e": "east",
    "w": "west",
    "ne": "northeast",
    "nw": "northwest",
    "se": "southeast",
}
"""Two ways to write one word, so that a station has one key."""
