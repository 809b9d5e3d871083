#pragma once

// What the search knows of language. Words are folded, and separated by single spaces.

#include <string_view>

namespace erp_bridge::knowledge::vocabulary {

// Neither indexed nor searched for.
inline constexpr std::string_view kStopWords =
    "a about above after again against all also am an and another any anybody anyone anything "
    "anywhere are aren as at be because been before being below between both but by can cannot "
    "could couldn did didn do does doesn doing don down during each either else ever every few "
    "for from further had hadn has hasn have haven having he her here hers herself him himself "
    "his how however i if in into is isn it its itself just many may me might mine more most much "
    "must my myself neither no nor not now of on once only onto or other our ours ourselves out "
    "over own per please same shall she should shouldn so some somebody someone something such "
    "than that the their theirs them themselves then there these they this those through to too "
    "under until up upon us very via was wasn we were weren what whatever when where whether "
    "which while who whom whose why will with within without won would wouldn you your yours "
    "yourself";

// The same for Dutch, German, French and Spanish, less those that are also English words.
inline constexpr std::string_view kForeignStopWords =
    "aan aber ai au auf aux avec bei bekomme bij bin ce combien como con cual cuando cuantas "
    "cuanto cuantos dans darf das dat de del dem den der donde du een ein eine einen einer el "
    "elle en er es est et fur gibt habe hay heb heeft het hoe hoeveel ich ik il im ist je kan "
    "kann krijg la las le les los mag mein meine mes mi mijn mis mit moet mon muss naar nicht "
    "niet nous om op ou para peut peux por pour puedo puis quand que quel quelle quels qui quien "
    "quoi se sind sont sur te tengo un una und une viel viele von voor vous waar wann wanneer "
    "warum wat welche welke wer wie wird wo wordt zijn zu";

// Words that frame a question without being its subject. A document need not repeat them.
inline constexpr std::string_view kGeneralWords =
    "able according actually additional advice affect allow already always amount anymore apply "
    "appropriate around ask available away back bad become best better big bring call came case "
    "certain change come company concern consider correct cost cover coverage daily current "
    "currently day "
    "deadline deal "
    "decide describe detail determine different done eligible employee employer enough entitle "
    "entitlement everybody everyone exact exactly exist expect explain extra far feel find fine "
    "follow frequently general get give given go goes going gone good got guideline handbook "
    "handle happen hello help hi hour include info information instead instruction job keep kind "
    "know "
    "last less let like likely limit long look lot made make max maximum maybe mean min minimum "
    "money "
    "month monthly necessary need new next non normal number obtain off offer often ok okay one "
    "option "
    "organisation organization pay people permitted person place plan policy possible procedure "
    "process "
    "program programme provide put quantity question quickly rate rather really reason receive "
    "recommend regarding regular related request require requirement right rule said say scheme "
    "see send set several show soon sort specific spend staff start still stuff suppose sure take "
    "taken "
    "talk tell thank thing think time today told tomorrow took try type typical upcoming use "
    "usual want way week weekly well went whenever whole wonder work worker year yes yesterday";

// Words that staff use for one another, in groups that end at a comma. A _ joins a phrase.
inline constexpr std::string_view kSynonyms =
    "vacation holiday pto annual_leave time_off,sick ill illness sickness unwell,salary wage pay "
    "compensation,pay "
    "compensate,reimburse refund,resign quit resignation,dismiss dismissal fired terminate "
    "sacked,colleague coworker teammate,customer client,supplier vendor,manager supervisor "
    "boss,laptop computer,phone mobile cellphone smartphone,bike bicycle,car vehicle,flight fly "
    "plane airfare,maternity paternity parental,child kid baby,death die bereavement "
    "funeral,wedding marriage marry,pension retirement,medical health healthcare,training course "
    "education learning,remote remotely wfh telework,buy purchase,shop store,bonus "
    "incentive,probation probationary,complain complaint grievance,approve approval authorise "
    "authorize,equipment gear,price cost,cover coverage,refer referral,travel trip,personal "
    "private,spouse partner husband wife,doctor physician,shipping delivery deliver,grandparent "
    "grandmother grandfather,rota roster schedule,cafeteria canteen,expense expenditure,uniform "
    "attire,harassment bullying,raise increase,yearly annual,lend loan borrow,hire "
    "recruit,accident injury,mistake error,begin start,allowance stipend,photo picture,rubbish "
    "trash garbage waste,petrol gasoline fuel";

// Forms that the stemmer does not know, each followed by its base.
inline constexpr std::string_view kIrregularForms =
    "paid pay,children child,women woman,men man,bought buy,sold sell,spent spend,lost "
    "lose,stolen steal,stole steal,forgot forget,forgotten forget,left leave,met meet,sent "
    "send,kept keep,written write,wrote write,driven drive,drove drive,broken break,worn "
    "wear,flew fly,flown fly,got get,took take,taken take,gave give,given give,held hold,chose "
    "choose,chosen choose,lent lend,ate eat,enrolment enrollment,licence license,cheque "
    "check,centre center";

}  // namespace erp_bridge::knowledge::vocabulary
